package io.trino.plugin.deltaforge.product;

import io.trino.plugin.deltaforge.product.local.Rows;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.stream.IntStream;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Keys that one engine sets are shown, and used, by the other.
 */
final class TestClusteringKeys
{
    @Test
    void testOneToNineKeysSetByUs()
    {
        Table table = new Table("keys_by_trino");
        table.trino("CREATE TABLE {table} AS SELECT %s FROM UNNEST(sequence(1, 2000)) t(id)".formatted(columns(9)));
        Rows rows = table.agreedRows();
        for (int count = 1; count <= 9; count++) {
            // Descending, so that no list of keys is a prefix of the next
            List<String> keys = IntStream.rangeClosed(1, count).mapToObj(key -> "c" + key).toList().reversed();
            table.clusterBy(keys);
            assertThat(table.optimize().metric("rewritten_data_files_count")).isPositive();
            table.assertKeys(keys);
        }
        table.assertRows(rows);

        table.spark("OPTIMIZE {table} FULL");
        assertThat(table.log().liveFiles()).allSatisfy(file -> assertThat(file.path("clusteringProvider").asText()).isEqualTo("liquid"));
        table.assertRows(rows);

        table.trino("ALTER TABLE {table} SET PROPERTIES clustered_by = DEFAULT");
        table.assertKeys(List.of());
    }

    @Test
    void testKeysSetBySpark()
    {
        Table table = new Table("keys_by_spark");
        table.spark("CREATE TABLE {table} USING delta CLUSTER BY (c1) AS SELECT %s, named_struct('zip', id) address FROM range(2000)".formatted(columns(8)));
        table.assertKeys(List.of("c1"));

        List<String> keys = List.of("address.zip", "c8", "c7", "c6", "c5", "c4", "c3", "c2", "c1");
        table.spark("ALTER TABLE {table} CLUSTER BY (%s)".formatted(String.join(", ", keys)));
        table.assertKeys(keys);
        Rows rows = table.agreedRows();
        assertThat(table.optimize().metric("rewritten_data_files_count")).isPositive();
        table.assertRows(rows);

        table.spark("ALTER TABLE {table} CLUSTER BY NONE");
        table.assertKeys(List.of());
    }

    @Test
    void testStructKeyInAnotherLetterCase()
    {
        Table table = new Table("struct_key");
        table.spark("CREATE TABLE {table} USING delta AS SELECT id Id, named_struct('Zip', hash(id)) Address FROM range(50000)");
        table.targetFileSize("32kB");
        table.clusterBy(List.of("ADDRESS.zip"));
        table.optimize();

        assertThat(table.spark("DESCRIBE DETAIL {table}").column("clusteringColumns")).containsExactly("['Address.Zip']");
        assertThat(table.trino("SHOW CREATE TABLE {table}").onlyValue()).contains("clustered_by = ARRAY['address.zip']");
        assertOneFileRead(table, "address.zip = " + table.spark("SELECT hash(7L)").onlyValue());
    }

    @Test
    void testKeyBeyondTheIndexedColumns()
    {
        Table table = new Table("late_key");
        table.spark("CREATE TABLE {table} USING delta AS SELECT %s, id * 7919 %% 20011 late FROM range(20000)".formatted(columns(39)));
        table.targetFileSize("64kB");
        table.clusterBy(List.of("late"));
        table.optimize();
        table.assertKeys(List.of("late"));

        table.spark("INSERT INTO {table} (late) VALUES (-1)");
        assertThat(table.log().actions(table.log().version(), "add").getFirst().required("stats").asText()).contains("\"late\":-1");
        assertOneFileRead(table, "late = 7919");
    }

    @Test
    void testEachProviderLeavesTheOthersFiles()
    {
        Table table = new Table("two_providers");
        table.spark("CREATE TABLE {table} USING delta CLUSTER BY (c1, c2) AS SELECT %s FROM range(1000)".formatted(columns(2)));
        table.spark("OPTIMIZE {table}");
        table.spark("INSERT INTO {table} SELECT %s FROM range(1000, 2000)".formatted(columns(2)));
        Rows rows = table.agreedRows();

        assertThat(table.optimize().metric("other_provider_files_count")).isEqualTo(1);
        long version = table.log().version();
        table.spark("OPTIMIZE {table}");
        assertThat(table.log().version()).isEqualTo(version);
        assertThat(providers(table)).containsExactlyInAnyOrder("liquid", "deltaforge");

        table.trino("ALTER TABLE {table} EXECUTE optimize(mode => 'full')");
        assertThat(providers(table)).containsExactly("deltaforge");
        table.assertRows(rows);
    }

    private static List<String> providers(Table table)
    {
        return table.log().liveFiles().stream().map(file -> file.path("clusteringProvider").asText()).toList();
    }

    private static void assertOneFileRead(Table table, String filter)
    {
        assertThat(table.log().liveFiles()).hasSizeGreaterThan(2);
        assertThat(table.agreed("SELECT * FROM {table} WHERE " + filter).values()).hasSize(1);
        assertThat(table.lastQuery().filesSelected()).isEqualTo(1);
    }

    private static String columns(int count)
    {
        return IntStream.rangeClosed(1, count).mapToObj(column -> "id * id %% %s c%s".formatted(100 + column, column)).collect(joining(", "));
    }
}
