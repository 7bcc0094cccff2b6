package io.trino.plugin.deltaforge.product.local;

import com.google.common.io.MoreFiles;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;

public final class Directories
{
    private Directories() {}

    /**
     * The copy is writable even if the source is not.
     */
    public static Path copy(Path source, Path target)
            throws IOException
    {
        return copy(source, target, _ -> false);
    }

    /**
     * @param shared the files that nobody changes in place, which become hard links
     */
    public static Path copy(Path source, Path target, Predicate<Path> shared)
            throws IOException
    {
        try (Stream<Path> paths = Files.walk(source)) {
            for (Path path : paths.toList()) {
                Path copy = target.resolve(source.relativize(path).toString());
                if (Files.isDirectory(path)) {
                    Files.createDirectories(copy);
                }
                else if (shared.test(path)) {
                    Files.createLink(copy, path);
                }
                else {
                    MoreFiles.asByteSource(path).copyTo(MoreFiles.asByteSink(copy));
                }
            }
        }
        return target;
    }

    public static void delete(Path directory)
            throws IOException
    {
        if (Files.exists(directory)) {
            MoreFiles.deleteRecursively(directory, ALLOW_INSECURE);
        }
    }

    public static Path recreate(Path directory)
            throws IOException
    {
        delete(directory);
        return Files.createDirectories(directory);
    }
}
