<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
    <modelVersion>4.0.0</modelVersion>

    <!-- No parent: Spark must get its own versions of Jackson, Netty and Parquet, not Trino's -->
    <groupId>io.trino.plugin.deltaforge</groupId>
    <artifactId>deltaforge-spark-classpath</artifactId>
    <version>0.1.0</version>
    <packaging>pom</packaging>
    <description>The class path of Delta Spark, for tests and benchmarks</description>

    <dependencies>
        <dependency>
            <groupId>org.apache.spark</groupId>
            <artifactId>spark-sql_2.13</artifactId>
            <version>4.2.1</version>
        </dependency>

        <dependency>
            <groupId>org.apache.spark</groupId>
            <artifactId>spark-hive_2.13</artifactId>
            <version>4.2.1</version>
        </dependency>

        <dependency>
            <groupId>io.delta</groupId>
            <artifactId>delta-spark_4.2_2.13</artifactId>
            <version>4.4.1</version>
        </dependency>
    </dependencies>

    <build>
        <plugins>
            <plugin>
                <!-- So that `mvn airstyle:format` resolves in every module -->
                <groupId>io.airlift</groupId>
                <artifactId>airstyle-maven-plugin</artifactId>
                <version>9</version>
            </plugin>
            <plugin>
                <artifactId>maven-dependency-plugin</artifactId>
                <version>3.11.0</version>
                <executions>
                    <execution>
                        <goals>
                            <goal>build-classpath</goal>
                        </goals>
                        <phase>pre-integration-test</phase>
                        <configuration>
                            <outputFile>${project.basedir}/../target/spark.classpath</outputFile>
                        </configuration>
                    </execution>
                </executions>
            </plugin>
        </plugins>
    </build>
</project>
