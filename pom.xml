<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
    <modelVersion>4.0.0</modelVersion>

    <groupId>io.trino.plugin.deltaforge</groupId>
    <artifactId>deltaforge-root</artifactId>
    <version>0.1.0</version>
    <packaging>pom</packaging>
    <description>A Trino connector that keeps Delta Lake tables clustered</description>

    <modules>
        <module>trino-deltaforge</module>
        <module>product-tests/hive</module>
        <module>product-tests/hive-connector</module>
        <module>product-tests/spark</module>
        <module>product-tests</module>
    </modules>

    <properties>
        <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
        <maven.compiler.release>25</maven.compiler.release>
        <maven.compiler.parameters>true</maven.compiler.parameters>
        <dep.trino.version>483</dep.trino.version>
        <dep.checkstyle.version>13.8.0</dep.checkstyle.version>
        <dep.errorprone.version>2.50.0</dep.errorprone.version>
        <!-- Optional folder with outside test tables; tests that need it are skipped without it -->
        <deltaforge.shared />
        <!-- Long tests, and those that need more than the JDK and Maven, run in .ci/run -->
        <excludedGroups>extended</excludedGroups>
    </properties>

    <dependencyManagement>
        <dependencies>
            <dependency>
                <groupId>io.trino</groupId>
                <artifactId>trino-root</artifactId>
                <version>${dep.trino.version}</version>
                <type>pom</type>
                <scope>import</scope>
            </dependency>
        </dependencies>
    </dependencyManagement>

    <build>
        <pluginManagement>
            <plugins>
                <plugin>
                    <groupId>io.airlift</groupId>
                    <artifactId>airstyle-maven-plugin</artifactId>
                    <version>9</version>
                </plugin>
                <plugin>
                    <artifactId>maven-assembly-plugin</artifactId>
                    <version>3.8.0</version>
                </plugin>
                <plugin>
                    <artifactId>maven-compiler-plugin</artifactId>
                    <version>3.15.0</version>
                </plugin>
                <plugin>
                    <artifactId>maven-dependency-plugin</artifactId>
                    <version>3.11.0</version>
                </plugin>
                <plugin>
                    <artifactId>maven-jar-plugin</artifactId>
                    <version>3.5.0</version>
                </plugin>
                <plugin>
                    <artifactId>maven-resources-plugin</artifactId>
                    <version>3.5.0</version>
                </plugin>
                <plugin>
                    <artifactId>maven-surefire-plugin</artifactId>
                    <version>3.5.6</version>
                    <configuration>
                        <!-- A zone with daylight saving shows code that leans on the JVM's zone -->
                        <argLine>-Xmx3g -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=512m --add-modules=jdk.incubator.vector --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -Duser.timezone=America/Bahia_Banderas</argLine>
                        <redirectTestOutputToFile>true</redirectTestOutputToFile>
                        <systemPropertyVariables>
                            <airlift.quiet>true</airlift.quiet>
                            <ReportLeakedContainers.disabled>true</ReportLeakedContainers.disabled>
                            <deltaforge.shared>${deltaforge.shared}</deltaforge.shared>
                        </systemPropertyVariables>
                    </configuration>
                </plugin>
            </plugins>
        </pluginManagement>
        <plugins>
            <plugin>
                <groupId>io.airlift</groupId>
                <artifactId>airstyle-maven-plugin</artifactId>
            </plugin>
        </plugins>
    </build>

    <profiles>
        <profile>
            <!-- Format, lint and type checks. `mvn airstyle:format` mends the format. -->
            <id>checks</id>
            <build>
                <plugins>
                    <plugin>
                        <groupId>io.airlift</groupId>
                        <artifactId>airstyle-maven-plugin</artifactId>
                        <executions>
                            <execution>
                                <goals>
                                    <goal>check</goal>
                                </goals>
                                <phase>validate</phase>
                            </execution>
                        </executions>
                    </plugin>
                    <plugin>
                        <artifactId>maven-checkstyle-plugin</artifactId>
                        <version>3.6.0</version>
                        <configuration>
                            <configLocation>${maven.multiModuleProjectDirectory}/.mvn/checkstyle.xml</configLocation>
                            <includeTestSourceDirectory>true</includeTestSourceDirectory>
                        </configuration>
                        <dependencies>
                            <dependency>
                                <groupId>com.puppycrawl.tools</groupId>
                                <artifactId>checkstyle</artifactId>
                                <version>${dep.checkstyle.version}</version>
                            </dependency>
                        </dependencies>
                        <executions>
                            <execution>
                                <goals>
                                    <goal>check</goal>
                                </goals>
                                <phase>validate</phase>
                            </execution>
                        </executions>
                    </plugin>
                    <plugin>
                        <artifactId>maven-compiler-plugin</artifactId>
                        <executions>
                            <execution>
                                <id>default-compile</id>
                                <configuration>
                                    <failOnWarning>true</failOnWarning>
                                    <compilerArgs>
                                        <arg>-Xlint:all,-processing,-serial,-classfile,-path</arg>
                                        <arg>-XDcompilePolicy=simple</arg>
                                        <arg>--should-stop=ifError=FLOW</arg>
                                        <!-- Off: rules that Trino's idioms and column-wise code break on purpose -->
                                        <arg>-Xplugin:ErrorProne -Xep:MissingSummary:OFF -Xep:ArrayRecordComponent:OFF -Xep:EnumOrdinal:OFF -Xep:BadImport:OFF -Xep:ImmutableEnumChecker:OFF</arg>
                                    </compilerArgs>
                                    <annotationProcessorPaths>
                                        <path>
                                            <groupId>com.google.errorprone</groupId>
                                            <artifactId>error_prone_core</artifactId>
                                            <version>${dep.errorprone.version}</version>
                                        </path>
                                    </annotationProcessorPaths>
                                </configuration>
                            </execution>
                        </executions>
                    </plugin>
                </plugins>
            </build>
        </profile>
    </profiles>
</project>
