package io.trino.plugin.deltaforge;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

/**
 * Looks at tables on disk, and makes ones that look as if another engine wrote them.
 */
public final class TableDirectories
{
    private TableDirectories() {}

    /**
     * The sorted relative paths of the files at any depth.
     */
    public static List<String> files(Path directory)
    {
        try (Stream<Path> paths = Files.walk(directory)) {
            return paths.filter(Files::isRegularFile).map(path -> directory.relativize(path).toString()).sorted().toList();
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void copy(Path source, Path target)
            throws IOException
    {
        for (String file : files(source)) {
            Files.createDirectories(target.resolve(file).getParent());
            Files.copy(source.resolve(file), target.resolve(file), COPY_ATTRIBUTES);
        }
    }

    public static void copyAsAnotherEngine(Path source, Path target)
    {
        copyAsAnotherEngine(source, target, UnaryOperator.identity());
    }

    /**
     * Copies the commits and the data files, and changes each line of the commits on the way.
     */
    public static void copyAsAnotherEngine(Path source, Path target, UnaryOperator<String> editAction)
    {
        try {
            for (String file : files(source)) {
                Files.createDirectories(target.resolve(file).getParent());
                if (file.endsWith(".json")) {
                    Files.write(target.resolve(file), Files.readAllLines(source.resolve(file)).stream().map(editAction).toList());
                }
                else if (!file.startsWith("_delta_log")) {
                    Files.copy(source.resolve(file), target.resolve(file));
                }
            }
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
