package io.trino.plugin.deltaforge;

import io.trino.Session;
import io.trino.testing.BaseConnectorTest;
import io.trino.testing.MaterializedResult;
import io.trino.testing.QueryRunner;
import io.trino.testing.TestingConnectorBehavior;
import io.trino.testing.sql.TestTable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

import java.util.Optional;
import java.util.OptionalInt;

import static io.trino.testing.MaterializedResult.resultBuilder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Trino's conformance suite. New tables get column mapping and type widening, without which Delta cannot rename, drop or widen a column.
 */
@Tag("extended")
final class TestDeltaforgeConnectorTest
        extends BaseConnectorTest
{
    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        return DeltaforgeQueryRunner.builder()
                .addCatalogProperty("deltaforge.column-mapping-mode", "NAME")
                .addCatalogProperty("deltaforge.type-widening-enabled", "true")
                .setInitialTables(REQUIRED_TPCH_TABLES)
                .setWorkerCount(2)
                .build();
    }

    @Override
    protected boolean hasBehavior(TestingConnectorBehavior behavior)
    {
        return DeltaforgeBehaviors.declared(behavior).orElseGet(() -> super.hasBehavior(behavior));
    }

    @Override
    protected TestTable createTableWithDefaultColumns()
    {
        return newTrinoTable(
                "test_defaults",
                "(col_required bigint NOT NULL, col_nullable bigint, col_default bigint DEFAULT 43, col_nonnull_default bigint DEFAULT 42 NOT NULL, col_required2 bigint NOT NULL)");
    }

    // Delta's strings have no length, and the location is shown
    @Test
    @Override
    public void testShowCreateTable()
    {
        assertThat(computeScalar("SHOW CREATE TABLE region")).isEqualTo(
                """
                CREATE TABLE lake.test.region (
                   regionkey bigint,
                   name varchar,
                   comment varchar
                )
                WITH (
                   column_mapping_mode = 'NAME',
                   location = 'file://%s',
                   type_widening_enabled = true
                )""".formatted(DeltaforgeQueryRunner.tableDirectory(getQueryRunner(), "region")));
    }

    // The location is shown
    @Test
    @Override
    public void testShowCreateSchema()
    {
        assertThat((String) computeScalar("SHOW CREATE SCHEMA test"))
                .isEqualToIgnoringWhitespace("CREATE SCHEMA lake.test WITH (location = 'file://%s/test')".formatted(DeltaforgeQueryRunner.warehouse(getQueryRunner())));
    }

    // Trino's client cannot receive a map whose keys are rows
    @Test
    @Override
    public void testSetFieldMapKeyType()
    {
        assertMapKeyWidens("%s", "col.key.field", "col");
    }

    // Trino's client cannot receive a map whose keys are rows
    @Test
    @Override
    public void testSetNestedFieldMapKeyType()
    {
        assertMapKeyWidens("ARRAY[%s]", "col.element.key.field", "col[1]");
    }

    private void assertMapKeyWidens(String container, String field, String map)
    {
        try (TestTable table = newTrinoTable("test_map_key", "(col) AS SELECT " + container.replace("%s", "MAP(ARRAY[CAST(ROW(1) AS ROW(field integer))], ARRAY[2])"))) {
            assertUpdate("ALTER TABLE %s ALTER COLUMN %s SET DATA TYPE bigint".formatted(table.getName(), field));
            assertThat(query("SELECT entry.field, value FROM (SELECT %s m FROM %s), UNNEST(m) t(entry, value)".formatted(map, table.getName()))).matches("VALUES (BIGINT '1', 2)");
        }
    }

    // Delta has no char type, so nothing is padded
    @Test
    @Override
    public void testCharVarcharComparison()
    {
        try (TestTable table = newTrinoTable("test_char_varchar", "(k, v) AS VALUES (0, CAST('x' AS char(3))), (1, CAST('' AS char(3)))")) {
            assertThat(getColumnType(table.getName(), "v")).isEqualTo("varchar");
            assertQuery("SELECT k FROM " + table.getName() + " WHERE v = 'x'", "VALUES 0");
        }
    }

    // Delta cannot hold two fields of one name
    @Test
    @Override
    public void testDropRowFieldWhenDuplicates()
    {
        assertThatThrownBy(super::testDropRowFieldWhenDuplicates).hasMessageContaining("is used twice");
    }

    // Delta cannot hold two fields whose names differ only in letter case
    @Test
    @Override
    public void testDropAmbiguousRowFieldCaseSensitivity()
    {
        assertThatThrownBy(super::testDropAmbiguousRowFieldCaseSensitivity).hasMessageContaining("is used twice");
    }

    // The suite's files are so small that the read of the footer brings all of them
    @Override
    protected boolean supportsPhysicalPushdown()
    {
        return false;
    }

    @Override
    protected Session withoutSmallFileThreshold(Session session)
    {
        return session;
    }

    @Override
    protected MaterializedResult getDescribeOrdersResult()
    {
        MaterializedResult withLengths = super.getDescribeOrdersResult();
        MaterializedResult.Builder result = resultBuilder(getSession(), withLengths.getTypes());
        withLengths.forEach(row -> result.row(row.getField(0), ((String) row.getField(1)).replaceFirst("varchar.*", "varchar"), row.getField(2), row.getField(3)));
        return result.build();
    }

    @Override
    protected Optional<DataMappingTestSetup> filterDataMappingSmokeTestData(DataMappingTestSetup setup)
    {
        if (setup.getTrinoTypeName().matches("time(\\(\\d+\\))?")) {
            return Optional.of(setup.asUnsupported());
        }
        return Optional.of(setup);
    }

    @Override
    protected Optional<SetColumnTypeSetup> filterSetColumnTypesDataProvider(SetColumnTypeSetup setup)
    {
        return switch (setup.sourceColumnType()) {
            // Narrowing would need a rewrite
            case "bigint" -> Optional.of(setup.asUnsupported());
            case "decimal(5,3)" -> Optional.of(setup.newColumnType().equals("decimal(5,2)") ? setup.asUnsupported() : setup);
            // Delta has one string type and one precision of timestamps, so these change nothing
            case "varchar", "varchar(100)", "char(20)", "char(25)" -> Optional.of(setup.withNewColumnType("varchar").withNewValueLiteral(setup.sourceValueLiteral()));
            case "timestamp(6)" -> Optional.of(setup.withNewColumnType("timestamp(6)"));
            // Delta keeps the instant and not the zone
            case "timestamp(3) with time zone" -> Optional.of(setup.withNewValueLiteral("TIMESTAMP '2020-02-12 14:03:00.123000 UTC'"));
            default -> Optional.of(setup);
        };
    }

    @Override
    protected Optional<SetColumnTypeSetup> filterSetFieldTypesDataProvider(SetColumnTypeSetup setup)
    {
        return filterSetColumnTypesDataProvider(setup);
    }

    @Override
    protected void verifySetColumnTypeFailurePermissible(Throwable e)
    {
        assertThat(e).hasMessageContaining("Delta only widens types in place");
    }

    @Override
    protected void verifySetFieldTypeFailurePermissible(Throwable e)
    {
        verifySetColumnTypeFailurePermissible(e);
    }

    @Override
    protected void verifyAddNotNullColumnToNonEmptyTableFailurePermissible(Throwable e)
    {
        assertThat(e).hasMessageContaining("the table's rows would hold NULL in it");
    }

    @Override
    protected void verifyVersionedQueryFailurePermissible(Exception e)
    {
        assertThat(e).hasMessageMatching("(?s)Unsupported type for table version.*|Version \\d+ of table .* does not exist.*|.* has no version .*");
    }

    @Override
    protected void verifyConcurrentUpdateFailurePermissible(Exception e)
    {
        assertThat(e).hasMessageContaining("retry the statement");
    }

    @Override
    protected void verifyConcurrentAddColumnFailurePermissible(Exception e)
    {
        verifyConcurrentUpdateFailurePermissible(e);
    }

    @Override
    protected String errorMessageForInsertIntoNotNullColumn(String columnName)
    {
        return "NULL value not allowed for NOT NULL column: " + columnName;
    }

    @Override
    protected OptionalInt maxSchemaNameLength()
    {
        return OptionalInt.of(255);
    }

    @Override
    protected OptionalInt maxTableNameLength()
    {
        return maxSchemaNameLength();
    }

    @Override
    protected void verifySchemaNameLengthFailurePermissible(Throwable e)
    {
        assertThat(e).hasMessageContaining("longer than 255 bytes");
    }

    @Override
    protected void verifyTableNameLengthFailurePermissible(Throwable e)
    {
        verifySchemaNameLengthFailurePermissible(e);
    }
}
