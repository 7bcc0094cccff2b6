package io.trino.plugin.deltaforge.product;

import io.trino.plugin.deltaforge.product.local.DeltaLog;
import io.trino.plugin.deltaforge.product.local.Directories;
import io.trino.plugin.deltaforge.product.local.LocalTrino;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

@Tag("extended")
final class TestHugeCheckpoint
{
    private static final int FILES = 110_000;
    private static final int COLUMNS = 20;
    private static final int BOUND_LENGTH = 500;

    @Test
    void testStatisticsOfTwiceTheHeap()
            throws IOException
    {
        try (LocalTrino server = Lake.server("huge-checkpoint").heap("1g").start()) {
            Table empty = new Table("huge_checkpoint_empty", server);
            empty.trino("CREATE TABLE {table} (%s)".formatted(columns("c%s varchar")));
            empty.trino("ALTER TABLE {table} SET PROPERTIES checkpoint_interval = 1");
            // The server has not cached the log of a copy
            Table table = new Table("huge_checkpoint", server);
            DeltaLog log = new DeltaLog(Directories.copy(empty.path(), table.path()));
            addFilesToCheckpoint(table, log.file(1, "checkpoint.parquet"));

            table.trino("COMMENT ON TABLE {table} IS 'huge'");

            String written = "SELECT count(add), sum(length(add.stats)), bit_xor(xxhash64(add.path, add.stats)) FROM parquet.`%s`";
            assertThat(table.spark(written.formatted(log.file(2, "checkpoint.parquet"))).values())
                    .isEqualTo(table.spark(written.formatted(log.file(1, "checkpoint.parquet"))).values())
                    .singleElement()
                    .satisfies(row -> assertThat(Long.parseLong(row.get(1))).isGreaterThan(Integer.MAX_VALUE));
            assertThat(table.trino("SELECT count(*) FROM {table}").onlyLong()).isEqualTo(10L * FILES);
        }
    }

    // Commits of this size would take far longer to make. The files do not exist.
    private static void addFilesToCheckpoint(Table table, Path checkpoint)
            throws IOException
    {
        Path output = Lake.DIRECTORY.resolve("huge-checkpoint-parts");
        String bounds = "to_json(named_struct(%s))".formatted(columns("'c%s', rpad(string(id), " + BOUND_LENGTH + ", 'x')"));
        table.spark(
                """
                INSERT OVERWRITE DIRECTORY '%s' USING parquet SELECT /*+ COALESCE(1) */ * FROM (
                    SELECT protocol, metaData, NULL AS add FROM parquet.`%s`
                    UNION ALL
                    SELECT NULL, NULL, named_struct(
                        'path', concat(id, '.parquet'), 'partitionValues', CAST(map() AS map<string, string>), 'size', 1000L, 'modificationTime', 0L, 'dataChange', false,
                        'stats', concat('{"numRecords":10,"minValues":', %3$s, ',"maxValues":', %3$s, '}'))
                    FROM range(%4$s))
                """.formatted(output, checkpoint, bounds, FILES));
        Files.delete(checkpoint);
        Files.delete(checkpoint.resolveSibling("_last_checkpoint"));
        try (Stream<Path> parts = Files.list(output)) {
            Files.move(parts.filter(part -> part.toString().endsWith(".parquet")).collect(onlyElement()), checkpoint);
        }
        Directories.delete(output);
    }

    private static String columns(String pattern)
    {
        return IntStream.range(0, COLUMNS).mapToObj(pattern::formatted).collect(joining(", "));
    }
}
