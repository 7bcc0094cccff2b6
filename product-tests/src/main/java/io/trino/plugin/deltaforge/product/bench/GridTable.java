package io.trino.plugin.deltaforge.product.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.trino.plugin.deltaforge.product.bench.Layouts.Statement;
import io.trino.plugin.deltaforge.product.local.DeltaLog;
import io.trino.plugin.deltaforge.product.local.TrinoSession;

import java.io.IOException;
import java.nio.file.Files;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static java.util.UUID.randomUUID;
import static java.util.stream.Collectors.joining;

/**
 * The log of a large, well clustered table, as a checkpoint that Spark wrote. Its files tile a square of two keys
 * and have statistics on 10 columns. Only the file in the corner exists, and {@link #QUERY} needs only that one.
 */
final class GridTable
{
    static final String QUERY = "SELECT * FROM %s WHERE c0 = 500 AND c1 = 500";
    // Below the size at which the peer splits a file, after which it would open it to count rows
    static final long FILE_SIZE = 48 << 20;
    private static final int CELL_WIDTH = 1000;

    private GridTable() {}

    static Table of(Workbench bench, int files)
            throws IOException
    {
        int side = (int) Math.ceil(Math.sqrt(files));
        return bench.kept("grid_" + side * side, () -> {
            Table table = bench.scratch();
            TrinoSession session = bench.ours();
            session.query("CREATE TABLE %s WITH (clustered_by = ARRAY['c0', 'c1']) AS SELECT %s FROM UNNEST(sequence(0, %s)) t(n)".formatted(
                    table, columns(column -> (column < 8 ? "n c" : "CAST(n AS varchar) c") + column), CELL_WIDTH - 1));
            session.query(Statement.EXECUTE.sql(table));

            DeltaLog log = table.log();
            JsonNode corner = getOnlyElement(log.liveFiles());
            log.commit(IntStream.range(1, side * side).mapToObj(cell -> file(corner, cell % side, cell / side)));
            bench.spark().query("ALTER TABLE %s SET TBLPROPERTIES (delta.checkpointInterval = 1)".formatted(table.sparkName()));
            for (long version = log.version() - 1; version >= 0; version--) {
                Files.delete(log.file(version, "json"));
            }
            return table;
        });
    }

    /**
     * Commits one more file, as another engine would.
     */
    static void append(Table table)
            throws IOException
    {
        table.log().commit(Stream.of(file(JsonNodeFactory.instance.objectNode(), 1, 1)));
    }

    /**
     * @param marks a file whose provider and tags the new one gets
     */
    private static JsonNode file(JsonNode marks, int x, int y)
    {
        ObjectNode file = marks.deepCopy();
        file.putObject("partitionValues");
        return file.put("path", randomUUID() + ".parquet")
                .put("size", FILE_SIZE)
                .put("modificationTime", 0)
                .put("dataChange", true)
                .put("stats", "{\"numRecords\":%s,\"minValues\":{%s},\"maxValues\":{%s},\"nullCount\":{%s}}".formatted(
                        CELL_WIDTH, bounds(x, y, 0), bounds(x, y, CELL_WIDTH - 1), columns("\"c%s\":0"::formatted)));
    }

    private static String bounds(int x, int y, int offset)
    {
        return columns(column -> {
            long cell = switch (column) {
                case 0 -> x;
                case 1 -> y;
                default -> (long) x * column + y * 1009L;
            };
            return (column < 8 ? "\"c%s\":%s" : "\"c%s\":\"%020d\"").formatted(column, cell * CELL_WIDTH + offset);
        });
    }

    private static String columns(IntFunction<String> text)
    {
        return IntStream.range(0, 10).mapToObj(text).collect(joining(","));
    }
}
