package io.trino.plugin.deltaforge.product.local;

import io.trino.plugin.deltaforge.product.local.TrinoRelease.Installation;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

/**
 * A coordinator and any workers on 127.0.0.1, with the catalogs {@code lake} and {@code tpch}.
 */
public final class LocalTrino
        implements AutoCloseable
{
    private static final String LOOPBACK = "127.0.0.1";
    private static final Duration START_TIMEOUT = Duration.ofMinutes(10);

    private final URI uri;
    private final List<Node> nodes = new ArrayList<>();

    private record Node(Process process, Path log) {}

    private LocalTrino(int port)
    {
        uri = URI.create("http://%s:%s".formatted(LOOPBACK, port));
    }

    /**
     * @param directory holds plugins, settings and logs, and is emptied first
     */
    public static Builder builder(Path directory, Path warehouse)
    {
        return new Builder(directory.toAbsolutePath(), warehouse.toAbsolutePath().normalize());
    }

    public URI uri()
    {
        return uri;
    }

    public long coordinatorPid()
    {
        return nodes.getFirst().process().pid();
    }

    public TrinoSession connect()
    {
        return new TrinoSession(uri);
    }

    /**
     * Returns the exit code of the coordinator.
     */
    public int awaitExit()
    {
        return nodes.getFirst().process().onExit().join().exitValue();
    }

    /**
     * Ends the last worker without warning, as a failing machine would.
     */
    public void killWorker()
    {
        checkState(nodes.size() > 1, "There is no worker");
        nodes.getLast().process().destroyForcibly().onExit().join();
    }

    public void killCoordinator()
    {
        nodes.getFirst().process().destroyForcibly().onExit().join();
    }

    @Override
    public void close()
    {
        // In parallel, because each node waits out a grace period
        nodes.stream()
                .map(node -> CompletableFuture.runAsync(() -> ChildJvm.stop(node.process()), Thread::startVirtualThread))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private void awaitStart()
            throws IOException
    {
        Instant deadline = Instant.now().plus(START_TIMEOUT);
        for (Node node : nodes) {
            while (!Files.readString(node.log()).contains("SERVER STARTED")) {
                pause(node, deadline);
            }
        }
        try (TrinoSession session = connect()) {
            while (!isReady(session)) {
                pause(nodes.getLast(), deadline);
            }
        }
    }

    private boolean isReady(TrinoSession session)
    {
        try {
            // A node announces itself, and its catalogs, some time after it has started
            session.query("SELECT name FROM tpch.tiny.region");
            return session.query("SELECT count(*) FROM system.runtime.nodes WHERE state = 'active'").onlyLong() == nodes.size();
        }
        catch (QueryException _) {
            return false;
        }
    }

    private static void pause(Node node, Instant deadline)
            throws IOException
    {
        if (!node.process().isAlive() || Instant.now().isAfter(deadline)) {
            String log = Files.readString(node.log());
            throw new IOException("Trino did not start. From %s:%n%s".formatted(node.log(), log.substring(Math.max(0, log.lastIndexOf("\tERROR\t")))));
        }
        sleepUninterruptibly(Duration.ofMillis(300));
    }

    public static final class Builder
    {
        private final Path directory;
        private final Path warehouse;
        private final Map<String, String> serverProperties = new HashMap<>();
        private final Map<String, String> catalogProperties = new HashMap<>();
        private final Map<String, Map<String, String>> otherCatalogs = new HashMap<>(Map.of("tpch", Map.of("connector.name", "tpch")));
        private final List<String> jvmOptions = new ArrayList<>(List.of("-Xmx4g", "-Djdk.attach.allowAttachSelf=true"));
        private TrinoRelease release = TrinoRelease.DELTAFORGE;
        private int port;
        private int workers;
        private boolean exchangeStorage;
        private boolean backgroundWork = true;

        private Builder(Path directory, Path warehouse)
        {
            this.directory = directory;
            this.warehouse = warehouse;
        }

        public Builder release(TrinoRelease release)
        {
            this.release = release;
            return this;
        }

        /**
         * By default any free port.
         */
        public Builder port(int port)
        {
            this.port = port;
            return this;
        }

        /**
         * With workers, the coordinator scans and writes nothing itself.
         */
        public Builder workers(int workers)
        {
            this.workers = workers;
            return this;
        }

        /**
         * Lets queries run with {@code retry_policy = 'TASK'}.
         */
        public Builder withExchangeStorage()
        {
            exchangeStorage = true;
            return this;
        }

        /**
         * For all catalogs of ours that do not say otherwise. The search for tables would disturb counts of requests and cache hits.
         */
        public Builder withoutBackgroundWork()
        {
            backgroundWork = false;
            return this;
        }

        public Builder heap(String size)
        {
            return jvmOptions(List.of("-Xmx" + size));
        }

        public Builder jvmOptions(List<String> options)
        {
            jvmOptions.addAll(options);
            return this;
        }

        public Builder serverProperties(Map<String, String> properties)
        {
            serverProperties.putAll(properties);
            return this;
        }

        public Builder catalogProperties(Map<String, String> properties)
        {
            catalogProperties.putAll(properties);
            return this;
        }

        /**
         * One more catalog beside {@code lake}.
         */
        public Builder catalog(String name, Map<String, String> properties)
        {
            otherCatalogs.put(name, properties);
            return this;
        }

        public LocalTrino start()
                throws IOException
        {
            LocalTrino trino = new LocalTrino(freePort(port));
            Files.createDirectories(warehouse);
            Installation installation = release.install(Directories.recreate(directory), warehouse);
            write(directory.resolve("catalog/lake.properties"), withDefaults(installation.catalog()), catalogProperties);
            for (Map.Entry<String, Map<String, String>> catalog : otherCatalogs.entrySet()) {
                write(directory.resolve("catalog", catalog.getKey() + ".properties"), withDefaults(catalog.getValue()), Map.of());
            }
            try {
                trino.nodes.add(startNode(installation, "coordinator", trino.uri, Map.of(
                        "coordinator", "true",
                        "node-scheduler.include-coordinator", String.valueOf(workers == 0),
                        "http-server.http.port", String.valueOf(trino.uri.getPort()))));
                for (int worker = 1; worker <= workers; worker++) {
                    trino.nodes.add(startNode(installation, "worker-" + worker, trino.uri, Map.of("coordinator", "false", "http-server.http.port", "0")));
                }
                trino.awaitStart();
                return trino;
            }
            catch (IOException | RuntimeException e) {
                trino.close();
                throw e;
            }
        }

        private Map<String, String> withDefaults(Map<String, String> catalog)
        {
            Map<String, String> all = new HashMap<>(catalog);
            if (!backgroundWork && "deltaforge".equals(catalog.get("connector.name"))) {
                all.putIfAbsent("deltaforge.background.enabled", "false");
            }
            return all;
        }

        private Node startNode(Installation installation, String name, URI coordinator, Map<String, String> role)
                throws IOException
        {
            Map<String, String> config = new HashMap<>(role);
            config.put("node.id", name);
            config.put("node.environment", "local");
            config.put("node.bind-ip", LOOPBACK);
            config.put("node.internal-address", LOOPBACK);
            config.put("node.external-address", LOOPBACK);
            config.put("discovery.uri", coordinator.toString());
            config.put("http-server.log.enabled", "false");
            config.put("plugin.dir", "../plugin");
            config.put("catalog.config-dir", "../catalog");

            Path home = directory.resolve(name);
            write(home.resolve("config.properties"), config, serverProperties);
            if (exchangeStorage) {
                write(home.resolve("etc/exchange-manager.properties"), Map.of("exchange-manager.name", "filesystem", "exchange.base-directories", directory.resolve("exchange").toString()), Map.of());
            }
            List<String> options = new ArrayList<>(jvmOptions);
            options.add("-Dconfig=config.properties");
            Path log = home.resolve("server.log");
            Process process = ChildJvm.command(home, options, installation.classPath(), installation.mainClass())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            return new Node(process, log);
        }

        private static int freePort(int wanted)
                throws IOException
        {
            try (ServerSocket socket = new ServerSocket(wanted, 1, InetAddress.ofLiteral(LOOPBACK))) {
                return socket.getLocalPort();
            }
            catch (IOException e) {
                throw new IOException("Cannot listen on port %s (%s). Choose another with DELTAFORGE_PORT.".formatted(wanted, e.getMessage()), e);
            }
        }

        private static void write(Path file, Map<String, String> defaults, Map<String, String> overrides)
                throws IOException
        {
            Properties properties = new Properties();
            properties.putAll(defaults);
            properties.putAll(overrides);
            Files.createDirectories(file.getParent());
            // The stream form escapes what is not ASCII, which is how Trino reads it
            try (OutputStream output = Files.newOutputStream(file)) {
                properties.store(output, null);
            }
        }
    }
}
