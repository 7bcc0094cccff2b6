package io.trino.plugin.deltaforge.product;

import com.google.common.hash.Hashing;
import com.google.common.io.Closer;
import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.trino.plugin.deltaforge.product.local.Directories;
import io.trino.plugin.deltaforge.product.local.Loopback;
import io.trino.plugin.deltaforge.product.local.StoreProxy;

import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.ZonedDateTime;
import java.util.Base64;
import java.util.List;
import java.util.Map;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;
import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Azurite on 127.0.0.1, as an account without a hierarchical namespace. Trino's client speaks only HTTPS on port 443,
 * so the server's JVM gets a proxy that leads every such connection here.
 */
final class LocalAzure
        implements Closeable
{
    static final String KEY = Base64.getEncoder().encodeToString("the key of the local account".getBytes(UTF_8));
    private static final String ACCOUNT = "account";
    private static final String CONTAINER = "container";
    private static final String PASSWORD = "password";

    private final Closer closer = Closer.create();
    private final Path keyStore;
    private final StoreProxy front;
    private final ServerSocket tunnels;

    LocalAzure(Path directory)
            throws Exception
    {
        keyStore = Directories.recreate(directory).resolve("keys.p12");
        HttpsServer https = HttpsServer.create();
        https.setHttpsConfigurator(new HttpsConfigurator(createKeys()));

        URI azurite = Loopback.uri(Loopback.freePort());
        ProcessBuilder command = new ProcessBuilder("azurite-blob", "--blobHost", azurite.getHost(), "--blobPort", String.valueOf(azurite.getPort()), "--inMemoryPersistence", "--disableTelemetry", "--skipApiVersionCheck", "--blobKeepAliveTimeout", "600");
        command.environment().put("AZURITE_ACCOUNTS", ACCOUNT + ":" + KEY);
        Process process = Loopback.start(command.directory(directory.toFile()), azurite.getPort(), directory.resolve("server.log"));
        closer.register(process::destroyForcibly);
        try {
            createContainer(azurite);
            front = new StoreProxy(https, azurite, List.of(new FlatNamespace()));
            closer.register(front::close);
            tunnels = closer.register(new ServerSocket(0, 100, Loopback.ADDRESS));
            Thread.ofPlatform().daemon().start(() -> acceptTunnels(front.uri().getPort()));
        }
        catch (Exception | AssertionError e) {
            close();
            throw e;
        }
    }

    Map<String, String> catalogSettings()
    {
        return Map.of("deltaforge.warehouse", "abfss://%s@%s.dfs.localhost/lake".formatted(CONTAINER, ACCOUNT), "azure.endpoint", "localhost", "azure.access-key", KEY);
    }

    StoreProxy front()
    {
        return front;
    }

    List<String> jvmOptions()
    {
        return List.of(
                "-Dhttps.proxyHost=" + Loopback.ADDRESS.getHostAddress(),
                "-Dhttps.proxyPort=" + tunnels.getLocalPort(),
                "-Djavax.net.ssl.trustStore=" + keyStore,
                "-Djavax.net.ssl.trustStorePassword=" + PASSWORD);
    }

    @Override
    public void close()
            throws IOException
    {
        closer.close();
    }

    private SSLContext createKeys()
            throws Exception
    {
        Process keytool = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=azurite",
                "-ext",
                "san=dns:%1$s.blob.localhost,dns:%1$s.dfs.localhost".formatted(ACCOUNT),
                "-keystore",
                keyStore.toString(),
                "-storepass",
                PASSWORD).start();
        assertThat(keytool.waitFor()).isZero();
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return context;
    }

    private static void createContainer(URI azurite)
            throws IOException, InterruptedException
    {
        String date = RFC_1123_DATE_TIME.format(ZonedDateTime.now(UTC));
        String version = "2021-10-04";
        // Shared Key: the method, eleven standard headers that are all empty, Azure's own headers, and the resource
        String signed = "PUT%1$sx-ms-date:%2$s\nx-ms-version:%3$s\n/%4$s/%4$s/%5$s\nrestype:container".formatted("\n".repeat(12), date, version, ACCOUNT, CONTAINER);
        byte[] signature = Hashing.hmacSha256(Base64.getDecoder().decode(KEY)).hashString(signed, UTF_8).asBytes();
        try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            HttpResponse<String> response = client.send(
                    HttpRequest.newBuilder(azurite.resolve("/%s/%s?restype=container".formatted(ACCOUNT, CONTAINER)))
                            .PUT(BodyPublishers.noBody())
                            .headers("x-ms-date", date, "x-ms-version", version, "Authorization", "SharedKey %s:%s".formatted(ACCOUNT, Base64.getEncoder().encodeToString(signature)))
                            .build(),
                    BodyHandlers.ofString());
            assertThat(response.statusCode()).as(response.body()).isEqualTo(201);
        }
    }

    private void acceptTunnels(int port)
    {
        while (!tunnels.isClosed()) {
            try {
                Socket client = tunnels.accept();
                client.setTcpNoDelay(true);
                skipRequest(client.getInputStream());
                Socket server = new Socket(Loopback.ADDRESS, port);
                server.setTcpNoDelay(true);
                client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
                Thread.startVirtualThread(() -> copy(client, server));
                Thread.startVirtualThread(() -> copy(server, client));
            }
            catch (IOException _) {
                // The test is over, or the client tries again
            }
        }
    }

    private static void skipRequest(InputStream input)
            throws IOException
    {
        int lastFourBytes = 0;
        while (lastFourBytes != 0x0D0A0D0A) {
            int next = input.read();
            if (next < 0) {
                throw new IOException("The client left");
            }
            lastFourBytes = (lastFourBytes << 8) | next;
        }
    }

    private static void copy(Socket from, Socket to)
    {
        try (from; to) {
            from.getInputStream().transferTo(to.getOutputStream());
        }
        catch (IOException _) {
            // The other direction closed the tunnel
        }
    }

    /**
     * Azurite lacks the Data Lake API, of which the client needs one answer on such an account: that it is flat.
     */
    private static final class FlatNamespace
            extends Filter
    {
        @Override
        public void doFilter(HttpExchange exchange, Chain chain)
                throws IOException
        {
            if (!exchange.getRequestURI().toString().contains("action=getAccessControl")) {
                chain.doFilter(exchange);
                return;
            }
            try (exchange) {
                exchange.getResponseHeaders().add("x-ms-error-code", "HierarchicalNamespaceNotEnabled");
                exchange.sendResponseHeaders(400, -1);
            }
        }

        @Override
        public String description()
        {
            return "flat namespace";
        }
    }
}
