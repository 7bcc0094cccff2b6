package io.trino.plugin.deltaforge.product;

import io.trino.plugin.deltaforge.product.local.TrinoSession;
import org.junit.jupiter.api.Test;

import java.util.List;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * The manual's example of {@code delta.security=file}, in the packaged plugin.
 */
final class TestCatalogRules
{
    @Test
    void testFilterAndMask()
    {
        try (TrinoSession trino = Lake.trino().connect()) {
            trino.query("CREATE SCHEMA shop");
            trino.query("CREATE TABLE shop.orders AS SELECT * FROM (VALUES (1, 'west', 4111), (2, 'east', 5500)) t(id, region, card)");
            trino.query("USE guarded.shop");

            assertThat(trino.query("SELECT id FROM orders WHERE card IS NULL").column("id")).containsExactly("1");
            assertThat(trino.query("SHOW STATS FOR orders").column("high_value")).doesNotContain("2", "5500");
            assertThat(trino.query("SELECT version FROM \"orders$history\"").onlyLong()).isZero();
            for (String sql : List.of("TABLE \"orders$files\"", "SELECT * FROM TABLE(system.optimize_plan('shop', 'orders'))", "CALL system.vacuum('shop', 'orders')", "DROP TABLE orders")) {
                assertThatThrownBy(() -> trino.query(sql)).hasMessageContaining("Access Denied");
            }
        }
    }
}
