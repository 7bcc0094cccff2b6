package io.trino.plugin.deltaforge.product.local;

import java.io.IOException;
import java.nio.file.Path;

/**
 * The command {@code deltaforge server}. Its arguments are the port and the warehouse.
 */
public final class Serve
{
    private Serve() {}

    static void main(String[] arguments)
    {
        Path directory = Project.TARGET.resolve("server-" + arguments[0]);
        Path warehouse = Path.of(arguments[1]).toAbsolutePath().normalize();
        IO.println("Starting Trino...");
        try (LocalTrino trino = LocalTrino.builder(directory, warehouse).port(Integer.parseInt(arguments[0])).start()) {
            Runtime.getRuntime().addShutdownHook(new Thread(trino::close));
            IO.println(
                    """
                    Trino is ready. Connect with ./deltaforge sql, and stop with Ctrl-C.
                      Warehouse  %s
                      Web UI     %s
                      JDBC       jdbc:trino://%s/lake
                      Log        %s\
                    """.formatted(warehouse, trino.uri(), trino.uri().getAuthority(), directory.resolve("coordinator/server.log")));
            System.exit(trino.awaitExit());
        }
        catch (IOException | NumberFormatException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }
}
