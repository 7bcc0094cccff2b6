package io.trino.plugin.deltaforge.product.local;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A server with a Delta Lake connector.
 */
public enum TrinoRelease
{
    /**
     * Our plugin, installed as a user would: the unpacked zip and the shipped catalog file.
     */
    DELTAFORGE {
        @Override
        Installation install(Path directory, Path warehouse)
                throws IOException
        {
            try (FileSystem zip = FileSystems.newFileSystem(Project.pluginZip())) {
                Directories.copy(zip.getPath("/"), directory.resolve("plugin"));
            }
            Map<String, String> catalog = Project.catalogFile("lake");
            catalog.replace("deltaforge.warehouse", warehouse.toString());
            return new Installation(Project.classPath("trino"), TrinoMain.class.getName(), catalog);
        }
    },

    /**
     * Trino's own connector, from the archive that the Maven profile "bench" fetches. It sees a table
     * only after {@code system.register_table}.
     */
    STOCK {
        @Override
        Installation install(Path directory, Path warehouse)
                throws IOException
        {
            Path release = Project.TARGET.resolve("trino-server");
            if (!Files.exists(release)) {
                // The archive is full of hard links, which Maven's unpacker does not keep
                Path partial = Directories.recreate(Project.TARGET.resolve("trino-server.partial"));
                Process tar = new ProcessBuilder("tar", "-xzf", release + ".tar.gz", "--strip-components=1", "-C", partial.toString()).inheritIO().start();
                if (tar.onExit().join().exitValue() != 0) {
                    throw new IOException("Cannot unpack %s.tar.gz".formatted(release));
                }
                Files.move(partial, release);
            }
            Path plugins = Files.createDirectories(directory.resolve("plugin"));
            for (String plugin : List.of("delta-lake", "tpch")) {
                Files.createSymbolicLink(plugins.resolve(plugin), release.resolve("plugin").resolve(plugin));
            }
            return new Installation(release.resolve("lib/*").toString(), "io.trino.server.TrinoServer", Map.of(
                    "connector.name", "delta_lake",
                    "fs.hadoop.enabled", "true",
                    "hive.metastore", "file",
                    "hive.metastore.catalog.dir", "file://" + directory.resolve("metastore"),
                    "hive.metastore.disable-location-checks", "true",
                    "delta.register-table-procedure.enabled", "true"));
        }
    };

    record Installation(String classPath, String mainClass, Map<String, String> catalog) {}

    /**
     * Fills the folder {@code plugin} of the directory.
     */
    abstract Installation install(Path directory, Path warehouse)
            throws IOException;
}
