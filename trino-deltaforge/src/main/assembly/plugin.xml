<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
    <id>plugin</id>
    <formats>
        <format>zip</format>
    </formats>
    <dependencySets>
        <dependencySet>
            <scope>runtime</scope>
            <!-- Only the product tests run without these jars. After a change, run those of the stores and the metastores. -->
            <excludes>
                <!-- The server provides these -->
                <exclude>com.fasterxml.jackson.core:jackson-annotations</exclude>
                <exclude>io.airlift:slice</exclude>
                <exclude>io.opentelemetry:opentelemetry-api*</exclude>
                <exclude>io.opentelemetry:opentelemetry-common</exclude>
                <exclude>io.opentelemetry:opentelemetry-context</exclude>
                <exclude>io.trino:trino-spi</exclude>
                <exclude>org.locationtech.jts:jts-core</exclude>

                <!-- gRPC transports and their telemetry: the GCS client speaks JSON over the JDK's HTTP, and the file cache calls no server -->
                <exclude>com.google.android:annotations</exclude>
                <exclude>com.google.api.grpc:gapic-google-cloud-storage-v2</exclude>
                <exclude>com.google.api.grpc:grpc-google-cloud-storage-v2</exclude>
                <exclude>com.google.api.grpc:proto-google-cloud-monitoring-v3</exclude>
                <exclude>com.google.cloud.opentelemetry:*</exclude>
                <exclude>com.google.cloud:google-cloud-core-grpc</exclude>
                <exclude>com.google.cloud:google-cloud-monitoring</exclude>
                <exclude>com.google.re2j:re2j</exclude>
                <exclude>io.grpc:grpc-alts</exclude>
                <exclude>io.grpc:grpc-auth</exclude>
                <exclude>io.grpc:grpc-context</exclude>
                <exclude>io.grpc:grpc-core</exclude>
                <exclude>io.grpc:grpc-googleapis</exclude>
                <exclude>io.grpc:grpc-grpclb</exclude>
                <exclude>io.grpc:grpc-inprocess</exclude>
                <exclude>io.grpc:grpc-netty*</exclude>
                <exclude>io.grpc:grpc-opentelemetry</exclude>
                <exclude>io.grpc:grpc-rls</exclude>
                <exclude>io.grpc:grpc-services</exclude>
                <exclude>io.grpc:grpc-util</exclude>
                <exclude>io.grpc:grpc-xds</exclude>
                <exclude>io.opentelemetry.contrib:opentelemetry-gcp-resources</exclude>
                <exclude>io.opentelemetry:opentelemetry-sdk</exclude>
                <exclude>io.opentelemetry:opentelemetry-sdk-extension-autoconfigure-spi</exclude>
                <exclude>io.opentelemetry:opentelemetry-sdk-logs</exclude>
                <exclude>io.opentelemetry:opentelemetry-sdk-metrics</exclude>
                <exclude>io.opentelemetry:opentelemetry-sdk-trace</exclude>
                <exclude>io.perfmark:perfmark-api</exclude>
                <exclude>org.conscrypt:conscrypt-openjdk-uber</exclude>

                <!-- The parts of Netty that Azure's client, which speaks HTTP/1.1 over TCP, has no use for -->
                <exclude>io.netty:netty-all</exclude>
                <exclude>io.netty:netty-codec</exclude>
                <exclude>io.netty:netty-codec-haproxy</exclude>
                <exclude>io.netty:netty-codec-marshalling</exclude>
                <exclude>io.netty:netty-codec-memcache</exclude>
                <exclude>io.netty:netty-codec-mqtt</exclude>
                <exclude>io.netty:netty-codec-native-quic</exclude>
                <exclude>io.netty:netty-codec-protobuf</exclude>
                <exclude>io.netty:netty-codec-redis</exclude>
                <exclude>io.netty:netty-codec-smtp</exclude>
                <exclude>io.netty:netty-codec-stomp</exclude>
                <exclude>io.netty:netty-codec-xml</exclude>
                <exclude>io.netty:netty-handler-ssl-ocsp</exclude>
                <exclude>io.netty:netty-tcnative-boringssl-static:jar:windows-x86_64:*</exclude>
                <exclude>io.netty:netty-transport-rxtx</exclude>
                <exclude>io.netty:netty-transport-sctp</exclude>
                <exclude>io.netty:netty-transport-udt</exclude>
                <exclude>org.jctools:jctools-core</exclude>

                <!-- For Alluxio's servers; the file cache keeps plain files. pom.xml copies the one class of RocksDB that it names. -->
                <exclude>io.dropwizard.metrics:metrics-graphite</exclude>
                <exclude>org.apache.commons:commons-compress</exclude>
                <exclude>org.rocksdb:rocksdbjni</exclude>

                <!-- No class that the plugin can reach names these, but for the asynchronous AWS client, which nothing builds -->
                <exclude>com.google.http-client:google-http-client-apache-v2</exclude>
                <exclude>com.google.oauth-client:google-oauth-client</exclude>
                <exclude>io.opencensus:opencensus-exporter-metrics-util</exclude>
                <exclude>io.trino:trino-matching</exclude>
                <exclude>org.hdrhistogram:HdrHistogram</exclude>
                <exclude>software.amazon.awssdk:netty-nio-client</exclude>

                <!-- Annotations for compilers -->
                <exclude>com.google.auto.value:auto-value-annotations</exclude>
                <exclude>com.google.code.findbugs:jsr305</exclude>
                <exclude>com.google.j2objc:j2objc-annotations</exclude>
                <exclude>javax.annotation:javax.annotation-api</exclude>
                <exclude>org.checkerframework:checker-qual</exclude>
                <exclude>org.codehaus.mojo:animal-sniffer-annotations</exclude>
                <exclude>org.gaul:modernizer-maven-annotations</exclude>
            </excludes>
        </dependencySet>
    </dependencySets>
</assembly>
