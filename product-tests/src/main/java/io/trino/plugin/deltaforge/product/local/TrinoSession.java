package io.trino.plugin.deltaforge.product.local;

import com.fasterxml.jackson.databind.JsonNode;
import io.trino.client.ClientSession;
import io.trino.client.Column;
import io.trino.client.QueryStatusInfo;
import io.trino.client.StatementClient;
import io.trino.jdbc.Row;
import io.trino.jdbc.RowField;
import io.trino.jdbc.TrinoStatement;
import okhttp3.OkHttpClient;

import java.net.URI;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static io.trino.client.StatementClientFactory.newStatementClient;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.toMap;

/**
 * A JDBC connection to the catalog {@code lake}, for one thread.
 */
public final class TrinoSession
        implements Engine
{
    static final String USER = "deltaforge";

    private static final OkHttpClient HTTP = new OkHttpClient();

    public interface MetadataCall
    {
        ResultSet apply(DatabaseMetaData metadata)
                throws SQLException;
    }

    private final URI server;
    private final Connection connection;
    private volatile String lastQueryId;

    TrinoSession(URI server)
    {
        this.server = server;
        try {
            connection = DriverManager.getConnection("jdbc:trino://%s/lake?timezone=UTC".formatted(server.getAuthority()), USER, null);
        }
        catch (SQLException e) {
            throw new IllegalStateException("Cannot connect to " + server, e);
        }
    }

    @Override
    public Rows query(String sql)
    {
        try (Statement statement = connection.createStatement()) {
            statement.unwrap(TrinoStatement.class).setProgressMonitor(stats -> lastQueryId = stats.getQueryId());
            if (!statement.execute(sql)) {
                return new Rows(List.of("rows"), List.of(List.of(String.valueOf(statement.getLargeUpdateCount()))));
            }
            try (ResultSet result = statement.getResultSet()) {
                return read(result);
            }
        }
        catch (SQLException e) {
            throw new QueryException(e.getMessage(), sql, e);
        }
    }

    /**
     * Has the server cancel the last statement that it told us of. Unlike JDBC's own cancel, this lets the statement's client hear how it ended.
     */
    public void cancel()
    {
        if (lastQueryId != null) {
            new ServerApi(server).request("DELETE", "/v1/query/" + lastQueryId, "*/*");
        }
    }

    public Rows prepared(String sql, List<?> parameters)
    {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.unwrap(TrinoStatement.class).setProgressMonitor(stats -> lastQueryId = stats.getQueryId());
            for (int index = 0; index < parameters.size(); index++) {
                statement.setObject(index + 1, parameters.get(index));
            }
            try (ResultSet result = statement.executeQuery()) {
                return read(result);
            }
        }
        catch (SQLException e) {
            throw new QueryException(e.getMessage(), sql, e);
        }
    }

    /**
     * Runs an {@code ALTER TABLE EXECUTE} as the CLI does, because the JDBC driver discards the rows that it returns.
     */
    public Rows metrics(String sql)
    {
        ClientSession session = ClientSession.builder()
                .server(server)
                .user(Optional.of(USER))
                .source(USER)
                .catalog("lake")
                .schema(query("SELECT current_schema").onlyValue())
                .timeZone(ZoneId.of("UTC"))
                .locale(Locale.ENGLISH)
                .clientRequestTimeout(new io.airlift.units.Duration(2, MINUTES))
                .properties(query("SHOW SESSION").values().stream()
                        .filter(property -> !property.get(1).equals(property.get(2)))
                        .collect(toMap(List::getFirst, property -> property.get(1))))
                .build();
        List<List<String>> rows = new ArrayList<>();
        try (StatementClient client = newStatementClient(HTTP, session, sql)) {
            for (; client.isRunning(); client.advance()) {
                client.currentRows().forEach(row -> rows.add(row.stream().map(String::valueOf).toList()));
            }
            QueryStatusInfo result = client.finalStatusInfo();
            lastQueryId = result.getId();
            if (result.getError() != null) {
                throw new QueryException(result.getError().getMessage(), sql, null);
            }
            return new Rows(result.getColumns().stream().map(Column::getName).toList(), rows);
        }
    }

    public Rows metadata(MetadataCall call)
    {
        try (ResultSet result = call.apply(connection.getMetaData())) {
            return read(result);
        }
        catch (SQLException e) {
            throw new QueryException(e.getMessage(), "JDBC metadata", e);
        }
    }

    /**
     * The server's account of the last statement.
     */
    public QueryInfo lastQuery()
    {
        while (true) {
            JsonNode info = new ServerApi(server).json("/v1/query/" + lastQueryId);
            // Tasks report their counts a moment after the client has the last row
            if (info.required("finalQueryInfo").asBoolean()) {
                return new QueryInfo(info);
            }
            sleepUninterruptibly(Duration.ofMillis(20));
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

    static Rows read(ResultSet result)
            throws SQLException
    {
        ResultSetMetaData metadata = result.getMetaData();
        List<String> columns = new ArrayList<>();
        for (int column = 1; column <= metadata.getColumnCount(); column++) {
            columns.add(metadata.getColumnLabel(column));
        }
        List<List<String>> rows = new ArrayList<>();
        while (result.next()) {
            List<String> row = new ArrayList<>(columns.size());
            for (int column = 1; column <= columns.size(); column++) {
                // JDBC's own date and time classes use the Julian calendar for old dates
                Object value = switch (metadata.getColumnType(column)) {
                    case Types.DATE -> result.getString(column);
                    case Types.TIMESTAMP_WITH_TIMEZONE -> result.getObject(column, ZonedDateTime.class);
                    default -> result.getObject(column);
                };
                row.add(Values.text(value, TrinoSession::unwrap));
            }
            rows.add(row);
        }
        return new Rows(columns, rows);
    }

    private static Object unwrap(Object value)
    {
        try {
            return switch (value) {
                case Array array -> Arrays.asList((Object[]) array.getArray());
                case Row row -> row.getFields().stream().map(RowField::getValue).toList();
                default -> value;
            };
        }
        catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
