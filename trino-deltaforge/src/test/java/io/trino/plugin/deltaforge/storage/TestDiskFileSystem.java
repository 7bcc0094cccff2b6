package io.trino.plugin.deltaforge.storage;

import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestDiskFileSystem
{
    private Path root;
    private Path outside;
    private DiskFileSystem fileSystem;

    @BeforeEach
    void setUp(@TempDir Path directory)
            throws IOException
    {
        root = Files.createDirectory(directory.resolve("lake"));
        outside = Files.createDirectory(directory.resolve("lake2"));
        Files.writeString(outside.resolve("file"), "outside");
        fileSystem = new DiskFileSystem(root);
    }

    @Test
    void testOneOfRacingWritersWins()
            throws Exception
    {
        List<Callable<Integer>> writers = IntStream.range(0, 8).<Callable<Integer>>mapToObj(writer -> () -> {
            fileSystem.newOutputFile(at("log/0.json")).createExclusive(("writer " + writer).getBytes(UTF_8));
            return writer;
        }).toList();
        List<Future<Integer>> results;
        try (ExecutorService executor = Executors.newFixedThreadPool(writers.size())) {
            results = executor.invokeAll(writers);
        }
        List<Integer> winners = results.stream().filter(result -> result.state() == Future.State.SUCCESS).map(Future::resultNow).toList();
        assertThat(winners).hasSize(1);
        assertThat(results).filteredOn(result -> result.state() == Future.State.FAILED).allMatch(result -> result.exceptionNow() instanceof FileAlreadyExistsException);
        assertThat(root.resolve("log/0.json")).hasContent("writer " + winners.getFirst());
        assertThat(list("")).containsExactly("log/0.json");
    }

    @Test
    void testOnlyOverwriteReplacesAFile()
            throws IOException
    {
        try (OutputStream out = fileSystem.newOutputFile(at("a b%20:/file")).create()) {
            out.write("first".getBytes(UTF_8));
        }
        assertThatThrownBy(() -> fileSystem.newOutputFile(at("a b%20:/file")).create()).isInstanceOf(FileAlreadyExistsException.class);
        assertThat(root.resolve("a b%20:/file")).hasContent("first");
        fileSystem.newOutputFile(at("a b%20:/file")).createOrOverwrite("2".getBytes(UTF_8));
        assertThat(root.resolve("a b%20:/file")).hasContent("2");
        assertThat(list("")).containsExactly("a b%20:/file");
    }

    @Test
    void testListingFromAName()
            throws IOException
    {
        for (String name : List.of("10.json", "08.json", "09.json", "_sidecars/a", "_sidecars/b", "0/old")) {
            fileSystem.newOutputFile(at(name)).createExclusive(new byte[0]);
        }
        assertThat(list("09")).containsExactly("09.json", "10.json", "_sidecars/a", "_sidecars/b");
        assertThat(list("_sidecars/b")).containsExactly("_sidecars/b");
        assertThat(fileSystem.listFiles(at("missing")).hasNext()).isFalse();
    }

    @Test
    void testNothingOutsideIsReached()
            throws IOException
    {
        Files.createSymbolicLink(root.resolve("directory"), outside);
        Files.createSymbolicLink(root.resolve("link"), outside.resolve("file"));
        Files.createSymbolicLink(root.resolve("dangling"), outside.resolve("new"));
        List<Location> locations = List.of(
                at("../lake2/file"),
                at("directory/file"),
                at("directory/new/file"),
                at("link"),
                at("dangling"),
                Location.of("file://" + outside + "/file"),
                Location.of("other://" + root + "/file"));
        for (Location location : locations) {
            assertThatThrownBy(() -> fileSystem.newInputFile(location)).hasMessageContaining("outside the warehouse");
            assertThatThrownBy(() -> fileSystem.newOutputFile(location)).hasMessageContaining("outside the warehouse");
            assertThatThrownBy(() -> fileSystem.listFiles(location)).hasMessageContaining("outside the warehouse");
            assertThatThrownBy(() -> fileSystem.deleteDirectory(location)).hasMessageContaining("outside the warehouse");
        }
        assertThatThrownBy(() -> fileSystem.deleteFile(at("directory/file"))).isInstanceOf(TrinoException.class);
        assertThat(fileSystem.directoryExists(at("directory"))).contains(false);
        assertThat(list("")).containsExactly("dangling", "directory", "link");
        // A listing gives the size of the link, not that of its target
        assertThat(fileSystem.listFilesStartingFrom(fileSystem.root(), "link").next().length()).isNotEqualTo(Files.size(outside.resolve("file")));

        fileSystem.deleteFile(at("link"));
        fileSystem.deleteDirectory(fileSystem.root());
        assertThat(outside.resolve("file")).hasContent("outside");
    }

    @Test
    void testWarehouseMayItselfBeALink()
            throws IOException
    {
        DiskFileSystem linked = new DiskFileSystem(Files.createSymbolicLink(outside.resolve("alias"), root));
        linked.newOutputFile(linked.root().appendPath("schema/file")).createExclusive(new byte[3]);
        assertThat(linked.directoryExists(linked.root().appendPath("schema"))).contains(true);
        assertThat(linked.newInputFile(at("schema/file")).length()).isEqualTo(3);
    }

    private Location at(String path)
    {
        return fileSystem.root().appendPath(path);
    }

    private List<String> list(String startingFrom)
            throws IOException
    {
        List<String> paths = new ArrayList<>();
        FileIterator files = fileSystem.listFilesStartingFrom(fileSystem.root(), startingFrom);
        while (files.hasNext()) {
            paths.add(files.next().location().toString().substring(fileSystem.root().toString().length() + 1));
        }
        return paths;
    }
}
