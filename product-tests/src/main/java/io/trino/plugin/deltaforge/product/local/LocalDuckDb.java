package io.trino.plugin.deltaforge.product.local;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;

import static java.util.stream.Collectors.joining;

/**
 * DuckDB in this process, as a reader of Parquet files that shares no code with Trino or Spark.
 */
public final class LocalDuckDb
        implements Engine
{
    private final Connection connection;

    public LocalDuckDb()
    {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        try {
            connection = DriverManager.getConnection("jdbc:duckdb:", settings);
        }
        catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        query("SET TimeZone = 'UTC'");
    }

    /**
     * The live files of a table, which is all of it if it has no partitions, deletion vectors or column mapping.
     */
    public static String table(Path table)
    {
        return new DeltaLog(table).liveFiles().stream()
                .map(file -> table.resolve(file.get("path").asText()).toString().replace("'", "''"))
                .collect(joining("', '", "read_parquet(['", "'])"));
    }

    @Override
    public Rows query(String sql)
    {
        try (Statement statement = connection.createStatement()) {
            return statement.execute(sql) ? TrinoSession.read(statement.getResultSet()) : new Rows(List.of(), List.of());
        }
        catch (SQLException e) {
            throw new QueryException(e.getMessage(), sql, e);
        }
    }

    @Override
    public void close()
    {
        try {
            connection.close();
        }
        catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
