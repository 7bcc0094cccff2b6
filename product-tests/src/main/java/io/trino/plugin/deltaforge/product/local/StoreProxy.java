package io.trino.plugin.deltaforge.product.local;

import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;

import java.io.IOException;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;

import static java.util.Locale.ENGLISH;

/**
 * Stands before an object store on 127.0.0.1 to count its requests, delay them, answer some itself, or hide a header from it.
 */
public final class StoreProxy
        implements AutoCloseable
{
    // These belong to one connection, and each side sets its own
    private static final Set<String> HOP_HEADERS = Set.of("connection", "content-length", "expect", "host", "keep-alive", "transfer-encoding");

    private final ExecutorService executor = Executors.newCachedThreadPool();
    private final BlockingQueue<String> requests = new LinkedBlockingQueue<>();
    private final Set<String> hiddenHeaders = ConcurrentHashMap.newKeySet();
    private final Map<String, Queue<Integer>> failures = new ConcurrentHashMap<>();
    private final HttpServer server;
    private final HttpClient client;
    private volatile Duration delay = Duration.ZERO;

    static {
        // Nagle's algorithm would add a delay of its own
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    public StoreProxy(URI store)
            throws IOException
    {
        this(HttpServer.create(), store, List.of());
    }

    public StoreProxy(HttpServer server, URI store, List<Filter> filters)
            throws IOException
    {
        this.server = server;
        // Taking the store for a proxy keeps the Host header, which is signed
        client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).proxy(ProxySelector.of(Loopback.address(store.getPort()))).build();
        server.bind(Loopback.address(0), 0);
        server.createContext("/", this::forward).getFilters().addAll(filters);
        server.setExecutor(executor);
        server.start();
    }

    public URI uri()
    {
        return Loopback.uri(server.getAddress().getPort());
    }

    public void setDelay(Duration delay)
    {
        this.delay = delay;
    }

    /**
     * Answers the next writes of one object with these HTTP statuses, and keeps them from the store.
     */
    public void failWrites(String path, List<Integer> statuses)
    {
        failures.put(path, new LinkedBlockingQueue<>(statuses));
    }

    public void hideHeader(String name)
    {
        hiddenHeaders.add(name.toLowerCase(ENGLISH));
    }

    /**
     * Method and path of each request since the last call, in the order of arrival.
     */
    public List<String> takeRequests()
    {
        List<String> taken = new ArrayList<>();
        requests.drainTo(taken);
        return taken;
    }

    @Override
    public void close()
    {
        server.stop(0);
        client.shutdownNow();
        executor.shutdownNow();
    }

    private void forward(HttpExchange exchange)
            throws IOException
    {
        try (exchange) {
            String method = exchange.getRequestMethod();
            requests.add(method + " " + exchange.getRequestURI());
            HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://" + exchange.getRequestHeaders().getFirst("Host") + exchange.getRequestURI()))
                    .method(method, BodyPublishers.ofByteArray(exchange.getRequestBody().readAllBytes()));
            exchange.getRequestHeaders().forEach((name, values) -> values.stream().filter(_ -> passes(name)).forEach(value -> request.header(name, value)));
            Thread.sleep(delay);
            Queue<Integer> statuses = failures.get(exchange.getRequestURI().getPath());
            if (method.equals("PUT") && statuses != null && !statuses.isEmpty()) {
                exchange.sendResponseHeaders(statuses.remove(), -1);
                return;
            }
            HttpResponse<byte[]> response = client.send(request.build(), BodyHandlers.ofByteArray());

            response.headers().map().forEach((name, values) -> {
                if (passes(name) || (method.equals("HEAD") && name.equalsIgnoreCase("content-length"))) {
                    exchange.getResponseHeaders().put(name, values);
                }
            });
            byte[] body = response.body();
            exchange.sendResponseHeaders(response.statusCode(), body.length == 0 ? -1 : body.length);
            if (body.length > 0) {
                exchange.getResponseBody().write(body);
            }
        }
        catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean passes(String header)
    {
        String name = header.toLowerCase(ENGLISH);
        return !HOP_HEADERS.contains(name) && !hiddenHeaders.contains(name);
    }
}
