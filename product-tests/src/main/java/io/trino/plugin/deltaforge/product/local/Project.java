package io.trino.plugin.deltaforge.product.local;

import com.google.common.collect.Maps;

import java.io.IOException;
import java.io.Reader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;

import static java.util.Comparator.comparingLong;
import static java.util.Locale.ROOT;
import static java.util.function.Predicate.not;

/**
 * Where the build leaves things.
 */
public final class Project
{
    private static final Path CLASSES = Path.of(URI.create(Project.class.getProtectionDomain().getCodeSource().getLocation().toString()));
    public static final Path TARGET = CLASSES.getParent();
    public static final Path ROOT = TARGET.getParent().getParent();

    private Project() {}

    /**
     * A path in the optional folder of outside tables, which must not be written to.
     */
    public static Optional<Path> shared(String path)
    {
        return Optional.of(System.getProperty("deltaforge.shared", ""))
                .filter(not(String::isBlank))
                .map(folder -> Path.of(folder, path));
    }

    /**
     * The settings of a shipped catalog file, as a map to change.
     */
    public static Map<String, String> catalogFile(String name)
            throws IOException
    {
        Properties catalog = new Properties();
        try (Reader reader = Files.newBufferedReader(ROOT.resolve("etc-catalog", name + ".properties"))) {
            catalog.load(reader);
        }
        return new HashMap<>(Maps.fromProperties(catalog));
    }

    public static Path pluginZip()
            throws IOException
    {
        try (Stream<Path> files = Files.list(ROOT.resolve("trino-deltaforge/target"))) {
            return files.filter(file -> file.toString().endsWith(".zip"))
                    .max(comparingLong(file -> file.toFile().lastModified()))
                    .orElseThrow(() -> new IOException("The plugin is not packaged. Run: mvn package"));
        }
    }

    static Path classes()
    {
        return CLASSES;
    }

    static String classPath(String engine)
            throws IOException
    {
        return Files.readString(TARGET.resolve(engine + ".classpath"));
    }
}
