package io.trino.plugin.deltaforge.product.local;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

/**
 * Addresses on 127.0.0.1, for the servers that stand in for a cloud.
 */
public final class Loopback
{
    public static final InetAddress ADDRESS = InetAddress.ofLiteral("127.0.0.1");

    private Loopback() {}

    public static InetSocketAddress address(int port)
    {
        return new InetSocketAddress(ADDRESS, port);
    }

    public static URI uri(int port)
    {
        return URI.create("http://%s:%s".formatted(ADDRESS.getHostAddress(), port));
    }

    public static int freePort()
            throws IOException
    {
        try (ServerSocket socket = new ServerSocket(0, 1, ADDRESS)) {
            return socket.getLocalPort();
        }
    }

    /**
     * Starts a server, and waits until it listens.
     */
    public static Process start(ProcessBuilder command, int port, Path log)
            throws IOException
    {
        Process process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        Instant deadline = Instant.now().plus(Duration.ofMinutes(3));
        while (process.isAlive() && Instant.now().isBefore(deadline)) {
            try (Socket _ = new Socket(ADDRESS, port)) {
                return process;
            }
            catch (IOException _) {
                sleepUninterruptibly(Duration.ofMillis(200));
            }
        }
        process.destroy();
        throw new IOException("A server did not start. From %s:%n%s".formatted(log, Files.readString(log)));
    }
}
