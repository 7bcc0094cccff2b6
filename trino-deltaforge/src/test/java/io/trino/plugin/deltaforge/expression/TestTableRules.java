package io.trino.plugin.deltaforge.expression;

import io.trino.plugin.deltaforge.schema.DeltaArray;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.spi.TrinoException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.DOUBLE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.INTEGER;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.LONG;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestTableRules
{
    private static final DeltaField ID = DeltaField.of("id", INTEGER);
    private static final DeltaField YEAR = DeltaField.of("year", STRING);
    private static final DeltaField POINT = DeltaField.of("p", new DeltaStruct(List.of(DeltaField.of("x", DOUBLE), DeltaField.of("y y", DOUBLE))));
    private static final DeltaField TAGS = DeltaField.of("tags", new DeltaArray(POINT.type(), true));
    private static final DeltaStruct SCHEMA = schema(ID, YEAR, POINT, TAGS);

    @ParameterizedTest
    @ValueSource(strings = {
            "",
            "id >",
            "id > 0 -- or not",
            "id > 0 /* or not */",
            "missing > 0",
            "hash(id) > 0",
            "tags[0].x > 0",
            "p = p",
            "id & 1 = 1",
            "year = 'it''s'",
            "year = 'open",
            "year LIKE year",
            "year LIKE 'a' ESCAPE '!'",
            "year RLIKE '('",
            "CAST(p.x AS string) = '1.0'",
            "CAST(id AS varchar(3)) = '1'",
            "date_format(year, 'EEE') = 'Mon'",
            "DATE '2024-02-30' > year",
            "current_date - INTERVAL 1 DAY > year",
            "id < 1000Y",
            "id",
    })
    void testRefusalQuotesTheText(String text)
    {
        assertThatThrownBy(constraint(text)::checkEvaluable)
                .isInstanceOf(TrinoException.class)
                .hasMessageContaining("cannot evaluate the CHECK constraint c (%s), because".formatted(text));
    }

    @Test
    void testDepthIsBounded()
    {
        for (String text : List.of("(".repeat(100_000), "NOT ".repeat(100_000), "id + ".repeat(100_000) + "1 > 0")) {
            assertThatThrownBy(constraint(text)::checkEvaluable).hasMessageContaining("levels deep");
        }
        constraint("id = 1 OR ".repeat(10_000) + "id IN (%s1)".formatted("2, ".repeat(10_000))).checkEvaluable();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock =
            """
            ID > 0 AND id < 9                       | [id]
            year(DATE '2024-01-01') > `P` . `y y`   | [p.y y]
            unknown(tags.x, 'id', year)             | [tags, year]
            """)
    void testFieldsOfAnyText(String text, String fields)
    {
        assertThat(constraint(text).checks().findFirst().orElseThrow().fields(SCHEMA)).hasToString(fields);
    }

    @Test
    void testSchemaChanges()
    {
        TableRules rules = constraint("hash(id) > p.x");
        rules.checkSurvives(schema(POINT.withType(schema(DeltaField.of("x", DOUBLE))), ID.withComment(Optional.of("changed"))));
        DeltaField renamed = new DeltaField("key", INTEGER, true, "id", ID.id(), Map.of());
        for (DeltaStruct changed : List.of(schema(POINT), schema(renamed, POINT), schema(ID.withType(LONG), POINT))) {
            assertThatThrownBy(() -> rules.checkSurvives(changed)).hasMessageContaining("Cannot drop, rename or retype id: the CHECK constraint c (hash(id) > p.x) uses it");
        }

        DeltaField generated = DeltaField.of("g", INTEGER).withMetadataText(TableRules.GENERATION_EXPRESSION, Optional.of("id + 1"));
        TableRules generating = new TableRules(schema(ID, YEAR, generated), Map.of());
        generating.checkSurvives(schema(YEAR));
        assertThatThrownBy(() -> generating.checkSurvives(schema(YEAR, generated))).hasMessageContaining("generated column g (id + 1) uses it");
        assertThatThrownBy(() -> generating.checkSurvives(schema(ID, generated.withType(LONG)))).hasMessageContaining("Cannot change the type of g");
    }

    @ParameterizedTest
    @CsvSource({"1, 1, , 1", "1, 1, 1, 2", "10, 5, 22, 25", "10, 5, 3, 10", "10, -5, 3, 0", "10, -5, 11, 10", "-9223372036854775808, 2, 9223372036854775800, 9223372036854775802"})
    void testNextIdentityValue(String start, String step, String mark, long next)
    {
        DeltaField column = DeltaField.of("id", LONG)
                .withMetadata("delta.identity.start", Optional.of(start))
                .withMetadata("delta.identity.step", Optional.of(step))
                .withMetadata(Identity.HIGH_WATER_MARK, Optional.ofNullable(mark));
        assertThat(Identity.of(column).value(0)).isEqualTo(next);
    }

    private static TableRules constraint(String text)
    {
        return new TableRules(SCHEMA, Map.of("delta.constraints.c", text));
    }

    private static DeltaStruct schema(DeltaField... fields)
    {
        return new DeltaStruct(List.of(fields));
    }
}
