package io.trino.plugin.deltaforge.product;

import com.fasterxml.jackson.databind.JsonNode;
import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.ServerApi;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * The open files, threads and memory that statements hold in a coordinator on Linux.
 */
final class HeldResources
{
    static final Map<String, String> SERVER_PROPERTIES = Map.of("metrics.jmx-object-names", "trino.plugin.deltaforge:*");

    private HeldResources() {}

    /**
     * A failed statement cleans up after its client has the answer.
     */
    static void awaitNone(LocalTrino server, String description)
            throws IOException, InterruptedException
    {
        Instant deadline = Instant.now().plusSeconds(60);
        List<String> held = of(server);
        while (!held.isEmpty() && Instant.now().isBefore(deadline)) {
            Thread.sleep(Duration.ofMillis(100));
            held = of(server);
        }
        assertThat(held).as("held after %s", description).isEmpty();
    }

    static List<String> of(LocalTrino server)
            throws IOException
    {
        ServerApi api = new ServerApi(server.uri());
        List<String> held = new ArrayList<>();
        api.json("/v1/thread").valueStream().filter(HeldResources::isAtWork).forEach(thread -> held.add("thread " + thread));
        openFiles(server).stream().filter(file -> file.contains(".spill") || file.startsWith(Lake.WAREHOUSE.toString())).forEach(file -> held.add("file " + file));
        long queryMemory = api.json("/v1/status").requiredAt("/memoryInfo/pool/reservedBytes").asLong();
        if (queryMemory != 0) {
            held.add("query memory " + queryMemory);
        }
        String writerMemory = api.request("GET", "/metrics", "*/*").lines().filter(line -> !line.startsWith("#") && line.contains("WriterMemoryBytes")).collect(onlyElement());
        if (Double.parseDouble(writerMemory.substring(writerMemory.lastIndexOf(' '))) != 0) {
            held.add("writer memory " + writerMemory);
        }
        return held;
    }

    // Threads of pools stay, but outside our code. Each sink has a thread of its own.
    private static boolean isAtWork(JsonNode thread)
    {
        return thread.required("name").asText().startsWith("deltaforge-sink") ||
                thread.required("stackTrace").findValuesAsText("className").stream().anyMatch(name -> name.startsWith("io.trino.plugin.deltaforge.") && !name.contains(".product."));
    }

    private static List<String> openFiles(LocalTrino server)
            throws IOException
    {
        List<String> files = new ArrayList<>();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/%s/fd".formatted(server.coordinatorPid())))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    files.add(Files.readSymbolicLink(descriptor).toString());
                }
                catch (NoSuchFileException _) {
                    // Closed since the listing
                }
            }
        }
        return files;
    }
}
