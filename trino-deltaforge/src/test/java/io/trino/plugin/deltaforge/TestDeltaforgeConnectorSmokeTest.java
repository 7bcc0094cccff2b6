package io.trino.plugin.deltaforge;

import io.trino.testing.BaseConnectorSmokeTest;
import io.trino.testing.QueryRunner;
import io.trino.testing.TestingConnectorBehavior;
import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Trino's short conformance suite, on a catalog with default settings.
 */
final class TestDeltaforgeConnectorSmokeTest
        extends BaseConnectorSmokeTest
{
    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        return DeltaforgeQueryRunner.builder().setInitialTables(REQUIRED_TPCH_TABLES).setWorkerCount(2).build();
    }

    @Override
    protected boolean hasBehavior(TestingConnectorBehavior behavior)
    {
        return DeltaforgeBehaviors.declared(behavior).orElseGet(() -> super.hasBehavior(behavior));
    }

    // The location is shown
    @Test
    @Override
    public void testShowCreateTable()
    {
        assertThat((String) computeScalar("SHOW CREATE TABLE region")).isEqualToIgnoringWhitespace(
                "CREATE TABLE lake.test.region (regionkey bigint, name varchar, comment varchar) WITH (location = 'file://%s')".formatted(DeltaforgeQueryRunner.tableDirectory(getQueryRunner(), "region")));
    }
}
