package io.trino.plugin.deltaforge.product.local;

import com.google.common.base.Splitter;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A Hive metastore on 127.0.0.1, with its database in memory.
 */
public final class LocalHive
        implements AutoCloseable
{
    private final int port;
    private final Process process;

    /**
     * @param directory holds the log, and is emptied first
     * @param warehouse where a schema without a location goes
     */
    public LocalHive(Path directory, Path warehouse)
            throws IOException
    {
        port = Loopback.freePort();
        List<String> options = List.of(
                "-Xmx768m",
                "-XX:TieredStopAtLevel=1",
                "-Dmetastore.thrift.bind.host=" + Loopback.ADDRESS.getHostAddress(),
                "-Dmetastore.thrift.port=" + port,
                "-Dmetastore.warehouse.dir=file://" + warehouse,
                "-Djavax.jdo.option.ConnectionURL=jdbc:derby:memory:metastore;create=true",
                "-Ddatanucleus.schema.autoCreateAll=true",
                "-Dmetastore.schema.verification=false",
                // The defaults of these two need the rest of Hive
                "-Dmetastore.expression.proxy=org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy",
                "-Dmetastore.task.threads.always=org.apache.hadoop.hive.metastore.events.EventCleanerTask");
        ProcessBuilder command = ChildJvm.command(Directories.recreate(directory), options, Project.classPath("hive"), "org.apache.hadoop.hive.metastore.HiveMetaStore");
        process = Loopback.start(command, port, directory.resolve("server.log"));
    }

    /**
     * Makes a folder for {@code plugin.dir} that holds Trino's Hive connector.
     */
    public static Path installConnector(Path directory)
            throws IOException
    {
        Path plugin = Files.createDirectory(Directories.recreate(directory).resolve("hive"));
        List<String> jars = Splitter.on(File.pathSeparator).splitToList(Project.classPath("hive-connector"));
        for (int index = 0; index < jars.size(); index++) {
            Files.createSymbolicLink(plugin.resolve("%03d.jar".formatted(index)), Path.of(jars.get(index)));
        }
        // The published jar lacks this file
        Files.writeString(Files.createDirectories(plugin.resolve("services/META-INF/services")).resolve("io.trino.spi.Plugin"), "io.trino.plugin.hive.HivePlugin");
        return directory;
    }

    public String uri()
    {
        return "thrift://%s:%s".formatted(Loopback.ADDRESS.getHostAddress(), port);
    }

    @Override
    public void close()
    {
        ChildJvm.stop(process);
    }
}
