package io.trino.plugin.deltaforge.product;

import io.trino.plugin.deltaforge.product.local.Rows;
import io.trino.plugin.deltaforge.product.local.TrinoSession;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DatabaseMetaData;
import java.sql.JDBCType;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

/**
 * What a BI tool asks when it connects.
 */
@Execution(SAME_THREAD)
final class TestJdbcMetadata
{
    @AutoClose
    private final TrinoSession trino = Lake.trino().connect();

    @Test
    void testTablesAndColumns()
    {
        trino.query("CREATE SCHEMA bi_tree");
        trino.query(
                """
                CREATE TABLE bi_tree.order_lines (
                    id bigint NOT NULL COMMENT 'The key',
                    "Unit Price" decimal(12, 2),
                    note varchar,
                    day date,
                    wall timestamp(6),
                    instant timestamp(6) with time zone,
                    tags array(varchar),
                    address row(zip integer))
                WITH (clustered_by = ARRAY['id', 'address.zip'], column_mapping_mode = 'NAME', row_tracking_enabled = true)
                """);
        trino.query("CREATE VIEW bi_tree.days AS SELECT day FROM bi_tree.order_lines");

        assertThat(trino.metadata(DatabaseMetaData::getCatalogs).column("TABLE_CAT")).contains("lake");
        assertThat(trino.metadata(metadata -> metadata.getSchemas("lake", "bi\\_t%")).column("TABLE_SCHEM")).containsExactly("bi_tree");
        assertThat(lines(trino.metadata(metadata -> metadata.getTables("lake", "bi_tree", "%", null)), "TABLE_NAME", "TABLE_TYPE")).containsExactly("order_lines TABLE", "days VIEW");
        assertThat(trino.metadata(metadata -> metadata.getTables("lake", "bi_tree", null, new String[] {"VIEW"})).column("TABLE_NAME")).containsExactly("days");
        assertThat(trino.metadata(metadata -> metadata.getPrimaryKeys("lake", "bi_tree", "order_lines")).values()).isEmpty();

        // The engine lists the schema for the first pattern, and looks the table up for the second. Neither shows hidden columns.
        for (String table : List.of("%s", "order\\_lines")) {
            Rows all = trino.metadata(metadata -> metadata.getColumns("lake", "bi\\_tree", table, "%"));
            Rows columns = new Rows(all.columns(), all.values().stream().filter(row -> row.contains("order_lines")).toList());
            assertThat(lines(columns, "ORDINAL_POSITION", "COLUMN_NAME", "TYPE_NAME", "IS_NULLABLE")).containsExactly(
                    "1 id bigint NO",
                    "2 unit price decimal(12,2) YES",
                    "3 note varchar YES",
                    "4 day date YES",
                    "5 wall timestamp(6) YES",
                    "6 instant timestamp(6) with time zone YES",
                    "7 tags array(varchar) YES",
                    "8 address row(\"zip\" integer) YES");
            assertThat(columns.column("DATA_TYPE").stream().map(type -> JDBCType.valueOf(Integer.parseInt(type)).getName()))
                    .containsExactly("BIGINT", "DECIMAL", "VARCHAR", "DATE", "TIMESTAMP", "TIMESTAMP_WITH_TIMEZONE", "ARRAY", "JAVA_OBJECT");
            assertThat(columns.column("REMARKS").getFirst()).isEqualTo("The key");
        }
        assertThat(columnsOf("bi_tree", "days")).containsExactly("days day");
    }

    @Test
    void testBrokenTablesLeaveTheOthersListed()
            throws IOException
    {
        trino.query("CREATE SCHEMA bi_mixed");
        List<String> tables = List.of("good", "corrupt", "unsupported", "no_commits", "no_first_commit", "no_data");
        tables.forEach(table -> trino.query("CREATE TABLE bi_mixed.%s AS SELECT 1 x".formatted(table)));
        Path schema = Lake.WAREHOUSE.resolve("bi_mixed");
        Files.writeString(commit(schema.resolve("corrupt"), 1), "{\"add\":");
        Files.writeString(
                commit(schema.resolve("unsupported"), 1),
                """
                {"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":["future"],"writerFeatures":["future"]}}
                """);
        Files.delete(commit(schema.resolve("no_commits"), 0));
        Files.move(commit(schema.resolve("no_first_commit"), 0), commit(schema.resolve("no_first_commit"), 2));
        Files.delete(Path.of(trino.query("SELECT path FROM bi_mixed.\"no_data$files\"").onlyValue().replace("file://", "")));
        Files.writeString(Files.createDirectories(schema.resolve("no_log")).resolve("part-0.parquet"), "");
        Files.writeString(Files.createDirectories(schema.resolve(".views")).resolve("bad_view"), "{");

        assertThat(trino.metadata(metadata -> metadata.getTables("lake", "bi_mixed", "%", new String[] {"TABLE"})).column("TABLE_NAME")).containsExactlyInAnyOrderElementsOf(tables);
        assertThat(columnsOf("bi_mixed", "%")).containsExactly("good x", "no_data x");
        assertThat(columnsOf("bi\\_mixed", "corrupt")).isEmpty();
        assertThat(trino.query("SELECT x FROM bi_mixed.good").onlyLong()).isEqualTo(1);
        assertThatThrownBy(() -> trino.query("SELECT x FROM bi_mixed.unsupported")).hasMessageContaining("future");
    }

    /**
     * All but two of the logs are damaged, so the server's log names each of those that a listing reads.
     */
    @Test
    void testTwoOfAThousandTables()
            throws IOException
    {
        trino.query("CREATE SCHEMA bi_many");
        trino.query("CREATE TABLE bi_many.wanted_1 (a integer)");
        trino.query("CREATE TABLE bi_many.wanted_2 (b integer)");
        for (int table = 0; table < 998; table++) {
            Path commit = commit(Lake.WAREHOUSE.resolve("bi_many/other_" + table), 0);
            Files.createDirectories(commit.getParent());
            Files.writeString(commit, "{");
        }

        assertThat(trino.metadata(metadata -> metadata.getTables("lake", "bi_many", "%", null)).values()).hasSize(1000);
        assertThat(trino.query("SELECT column_name FROM information_schema.columns WHERE table_schema = 'bi_many' AND table_name IN ('wanted_1', 'wanted_2')").column("column_name"))
                .containsExactlyInAnyOrder("a", "b");
        assertThat(columnsOf("bi_many", "wanted_1")).containsExactly("wanted_1 a");
        assertThat(columnsOf("bi\\_many", "wanted\\_2")).containsExactly("wanted_2 b");
        assertThat(damagedLogsRead()).isEmpty();

        // When a JDBC pattern fits several tables of one schema, the engine asks for all of its tables
        assertThat(columnsOf("bi_many", "wanted%")).hasSize(2);
        assertThat(damagedLogsRead()).hasSize(998);
    }

    private static List<String> damagedLogsRead()
            throws IOException
    {
        return Pattern.compile("bi_many[./](other_\\d+)").matcher(Files.readString(Lake.DIRECTORY.resolve("trino/coordinator/server.log"))).results()
                .map(match -> match.group(1))
                .distinct()
                .toList();
    }

    private List<String> columnsOf(String schema, String table)
    {
        return lines(trino.metadata(metadata -> metadata.getColumns("lake", schema, table, null)), "TABLE_NAME", "COLUMN_NAME");
    }

    private static List<String> lines(Rows rows, String... columns)
    {
        return IntStream.range(0, rows.values().size())
                .mapToObj(row -> Stream.of(columns).map(column -> rows.column(column).get(row)).collect(joining(" ")))
                .toList();
    }

    private static Path commit(Path table, long version)
    {
        return table.resolve("_delta_log/%020d.json".formatted(version));
    }
}
