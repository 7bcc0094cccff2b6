package io.trino.plugin.deltaforge.product;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.QueryException;
import io.trino.plugin.deltaforge.product.local.Rows;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;

import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * What one of several clients has written to a shared table. Each statement changes whole batches of its own rows,
 * and the rows of a batch lie in several files, so a lost, doubled or half-visible commit shows as a wrong batch.
 */
final class Ledger
{
    static final String CREATE = "CREATE TABLE {table} (client integer, batch integer, id integer, updates integer) WITH (clustered_by = ARRAY['id'], deletion_vectors_enabled = true)";
    static final String BATCHES = "SELECT client, batch, count(*) AS row_count, count(DISTINCT id) AS ids, min(updates) AS least, max(updates) AS most FROM {table} GROUP BY 1, 2";

    private static final int BATCH_ROWS = 200;
    private static final List<String> KEYS = List.of("'id'", "'batch', 'id'", "'client', 'batch'", "'id', 'updates', 'client'", "");

    private final int client;
    private final RandomGenerator random;
    private Map<Integer, Integer> updatesOfBatch = ImmutableMap.of();
    private int nextBatch;

    enum Kind
    {
        APPEND, UPDATE, DELETE, MERGE, OPTIMIZE, CHANGE_KEYS, VACUUM
    }

    /**
     * @param after the updates of each batch of the client, if the statement takes effect
     */
    record Write(Kind kind, String sql, Map<Integer, Integer> after) {}

    Ledger(int client, RandomGenerator random)
    {
        this.client = client;
        this.random = random;
    }

    static LocalTrino.Builder server(String name)
    {
        return Lake.server(name).heap("1g").catalogProperties(Map.of("delta.target-max-file-size", "4kB", "delta.vacuum.min-retention", "0s"));
    }

    Write next(Table table)
    {
        Map<Integer, Integer> after = new TreeMap<>(updatesOfBatch);
        int draw = random.nextInt(20);
        if (draw < 6 || after.isEmpty()) {
            return new Write(Kind.APPEND, "INSERT INTO {table} " + newBatch(after), after);
        }
        int batch = Iterables.get(after.keySet(), random.nextInt(after.size()));
        String rows = "client = %s AND batch = %s".formatted(client, batch);
        String name = "schema_name => '%s', table_name => '%s'".formatted(Lake.SCHEMA, table.name());
        return switch (draw) {
            case 6, 7, 8 -> {
                after.merge(batch, 1, Integer::sum);
                yield new Write(Kind.UPDATE, "UPDATE {table} SET updates = updates + 1 WHERE " + rows, after);
            }
            case 9, 10, 11, 12 -> {
                after.remove(batch);
                yield new Write(Kind.DELETE, "DELETE FROM {table} WHERE " + rows, after);
            }
            case 13, 14 -> {
                after.merge(batch, 1, Integer::sum);
                yield new Write(Kind.MERGE, merge(batch(batch) + " UNION ALL " + newBatch(after)), after);
            }
            case 15 -> new Write(Kind.OPTIMIZE, "ALTER TABLE {table} EXECUTE optimize", after);
            case 16 -> new Write(Kind.OPTIMIZE, "CALL system.optimize(%s)".formatted(name), after);
            case 17 -> new Write(Kind.OPTIMIZE, "ALTER TABLE {table} EXECUTE optimize(mode => 'full')", after);
            case 18 -> new Write(Kind.CHANGE_KEYS, "ALTER TABLE {table} SET PROPERTIES clustered_by = ARRAY[%s]".formatted(KEYS.get(random.nextInt(KEYS.size()))), after);
            // Longer than any statement takes, since vacuum may remove what an older snapshot needs
            default -> new Write(Kind.VACUUM, "CALL system.vacuum(%s, retention => '2m')".formatted(name), after);
        };
    }

    /**
     * Returns false if the write was refused for a conflict.
     */
    boolean run(Write write, Table table)
    {
        try {
            table.trino(write.sql());
            updatesOfBatch = write.after();
            return true;
        }
        catch (QueryException e) {
            if (e.getCause() instanceof SQLException failure && failure.getErrorCode() == TRANSACTION_CONFLICT.toErrorCode().getCode()) {
                return false;
            }
            throw e;
        }
    }

    /**
     * Finds out whether a write whose client got no answer has changed rows.
     *
     * @param batches the result of {@link #BATCHES}
     */
    boolean settle(Write write, Rows batches)
    {
        boolean changed = !write.after().equals(updatesOfBatch) && write.after().equals(ownBatches(batches));
        if (changed) {
            updatesOfBatch = write.after();
        }
        return changed;
    }

    void check(Rows batches)
    {
        assertThat(ownBatches(batches)).as("updates of each batch of client %s", client).isEqualTo(updatesOfBatch);
    }

    private Map<Integer, Integer> ownBatches(Rows batches)
    {
        Map<Integer, Integer> own = new HashMap<>();
        for (List<String> text : batches.values()) {
            List<Integer> row = text.stream().map(Integer::valueOf).toList();
            assertThat(row.subList(2, 5)).as("%s of %s", row, batches.columns()).containsExactly(BATCH_ROWS, BATCH_ROWS, row.getLast());
            if (row.getFirst() == client) {
                own.put(row.get(1), row.getLast());
            }
        }
        return own;
    }

    private String merge(String source)
    {
        return """
               MERGE INTO {table} t USING (%s) s (client, batch, id, updates) ON t.client = %s AND t.batch = s.batch AND t.id = s.id
               WHEN MATCHED THEN UPDATE SET updates = t.updates + 1
               WHEN NOT MATCHED THEN INSERT VALUES (s.client, s.batch, s.id, s.updates)
               """.formatted(source, client);
    }

    private String newBatch(Map<Integer, Integer> after)
    {
        after.put(nextBatch, 0);
        return batch(nextBatch++);
    }

    private String batch(int batch)
    {
        return "SELECT %s, %s, CAST(id AS integer), 0 FROM UNNEST(sequence(1, %s)) t (id)".formatted(client, batch, BATCH_ROWS);
    }
}
