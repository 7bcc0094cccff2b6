package io.trino.plugin.deltaforge.product;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.trino.plugin.deltaforge.product.local.Rows;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Our evaluation of Spark SQL against Spark's own: each expression is a generated column that our INSERT fills.
 */
final class TestExpressions
{
    private static final List<String> COLUMNS = List.of(
            "id integer",
            "y byte",
            "i integer",
            "l long",
            "f float",
            "d double",
            "m decimal(10,2)",
            "w decimal(38,10)",
            "s string",
            "b boolean",
            "dt date",
            "ts timestamp",
            "ntz timestamp_ntz");

    private static final Map<String, String> LOG_TYPES = Map.of("tinyint", "byte", "smallint", "short", "int", "integer", "bigint", "long");

    private static final String ROWS =
            """
            VALUES
                (0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
                (1, TINYINT '0', 0, 0, REAL '-0.0', DOUBLE '-0.0', 0, 0, '', false, DATE '1970-01-01', TIMESTAMP '1969-12-31 23:59:59.999999 UTC', TIMESTAMP '1970-01-01 00:00:00'),
                (2, 127, 2147483647, 9223372036854775807, REAL 'NaN', nan(), 99999999.99, 9999999999999999999999999999.9999999999, ' a_b%c ', true,
                    DATE '9999-12-30', TIMESTAMP '9999-12-31 23:59:59.999999 UTC', TIMESTAMP '2024-02-29 12:00:00.5'),
                (3, -128, -2147483648, -9223372036854775808, REAL '-Infinity', infinity(), -99999999.99, -0.0000000005, U&'\\+01F600\\00DF\\0130x', false,
                    DATE '0001-01-08', TIMESTAMP '0001-01-08 00:00:00 UTC', TIMESTAMP '1582-10-10 01:02:03.000004'),
                (4, -7, 16777217, 9007199254740993, REAL '16777216', 9007199254740992e0, -0.05, 0.5, U&'\\FFFD\\000Ab', true,
                    DATE '2021-01-03', TIMESTAMP '2024-03-10 02:30:00.120000 UTC', TIMESTAMP '2024-12-30 23:59:59.9995'),
                (5, 5, -7, 3, REAL '0.1', 2.5e0, 2.35, -2.5, 'abc', NULL, DATE '2024-02-29', TIMESTAMP '2024-02-29 00:00:00 UTC', TIMESTAMP '2024-02-29 00:00:00')
            """;

    // Parted by semicolons and line ends
    private static final String EXPRESSIONS =
            """
            y + 1; i + 1L; y * 2S; - (y + 0); l % 7; i % -3; i / 2; l / 3; y / 4Y; abs(y + 0); abs(m); abs(d); - d; - m; 1 - -1
            f + 1; f * f; f + 0.1F; f / 3F; f % 2F; d % 2; f + m; d * 1e-320; i + f; l + d; d / 3
            m + 1; m * 100; m * m; m / 3; m / 0.07; m % 0.3; m - i; m * l; m + y; m * 2Y; w / 7; w * 0.5; w * 0.0000000001; w % 3; w - 0.1 * m * 0; i / 3.0; 1 / 3.00BD; m / CAST(3 AS int); m / round(3); m / (3); m / abs(3)
            CAST(m * 100 AS string); CAST(m / 3 AS string); CAST(w / 7 AS string); CAST(w * 0.5 AS string); CAST(m * l AS string); CAST(w AS string); CAST(m % 3L AS string)
            i = f; l = d; l > 9007199254740992D; d = 0; f = d; f > d; d <=> d; f = 0.1; f = 0.1F; m = 2.35; m > 2; w < 1; w <= m; l >= w; i < 2147483648; y != 0; y == 0; i <> l
            s < 'b'; s > '\\uFFFD'; s = "abc"; s <=> NULL; i = '-7'; m = '2.35'; d > '2'; b = true; b > false; dt > '2021-01-03'; ts >= '2024-02-29'; dt = ts; dt < ntz; ts = ntz
            i IN (0, -7); i IN (0, NULL); i NOT IN (1, 2); d IN (0, CAST('NaN' AS double)); m IN (0, 2.35); s IN ('', 'abc'); dt IN ('2024-02-29'); f IN (0.1, 0)
            i BETWEEN -7 AND 0; m NOT BETWEEN 0 AND 2.35 AND b; b AND i > 0; b OR i < 0; NOT b; NOT i = 0 OR b AND y > 0; b IS TRUE; b IS NOT FALSE; s IS NULL; isnotnull(d); i IS DISTINCT FROM y
            s LIKE '%'; s LIKE '_a\\_b\\%%'; s LIKE '____'; s NOT LIKE '%b'; s LIKE 'A%'; s LIKE '.bc'; s RLIKE '^[a-c]+$'; s REGEXP '\\\\s'; s NOT RLIKE 'b$'
            CASE WHEN i > 0 THEN m WHEN i < 0 THEN 1 END; CASE y WHEN 0 THEN 'zero' WHEN 5 THEN s ELSE 'other' END; CASE WHEN i = 0 THEN 0 ELSE 1 / i END; i != 0 AND 7 % i = 0
            if(b, i, l); if(b, f, i); coalesce(NULL, y, i, 0.5); nvl(s, 'none'); ifnull(dt, ts)
            CAST(m AS int); CAST(m AS decimal(10,1)); CAST(w AS decimal(38,9)); CAST(w AS decimal(29)); CAST(w AS double); CAST(w AS float); CAST(l AS float); CAST(l AS double); CAST(d AS float); CAST(f AS double)
            CAST(if(id > 3, d, 0) AS bigint); CAST(if(id > 3, f, 0) AS decimal(30,15)); CAST(if(id > 3, d, 0) AS decimal(20)); CAST(b AS int); CAST(b AS decimal(3,1)); y::bigint
            CAST(l AS string); CAST(b AS string); CAST(dt AS string); CAST(ts AS string); CAST(ntz AS string); CAST(s AS binary); CAST(s AS binary) < X'80'
            CAST(ts AS date); CAST(ntz AS date); CAST(dt AS timestamp); CAST(dt AS timestamp_ntz); CAST(ts AS timestamp_ntz); CAST(ntz AS timestamp); to_date(ts); date(ntz)
            CAST(' 12 ' AS int); CAST('1.255' AS decimal(5,2)); CAST('1e2' AS double); CAST('Yes' AS boolean); CAST('2024-1-2 3:04' AS timestamp); CAST('2024-01-02T23:04:05.1234567-02:00' AS date)
            TIMESTAMP '2024-03-31 02:30:00 Europe/Paris'; TIMESTAMP '2024-01-01 00:00:00.5 UTC'; CAST('2024-01-01 00:00:00+02:00' AS timestamp_ntz); DATE '2024-1-2'; 'a\\'b\\\\c\\n\\101\\q'; -2147483648; 1e3; .5
            year(dt); year(ts); quarter(ntz); month(ts); weekofyear(dt); weekofyear(ntz); day(ntz); dayofweek(dt); dayofyear(ts); hour(ts); hour(dt); minute(ntz); second(ts)
            dt + 1; dt - 7; date_add(dt, 1); date_sub(ts, 7); datediff(dt, ntz); trunc(dt, 'MM'); trunc(ts, 'week'); trunc(dt, 'quarter'); trunc(dt, 'year')
            date_trunc('HOUR', ts); date_trunc('millisecond', ts); date_trunc('day', ntz); date_trunc('week', dt); date_trunc('month', ts); date_trunc('YYYY', ts)
            date_format(ts, 'yyyy-MM-dd'); date_format(ts, 'yyyyMMddHH'); date_format(ntz, "yy/M/d'T'H:m:s.SSS"); date_format(dt, 'yyyy-MM-dd-HH')
            length(s); length(i); upper(s); lower(s); trim(s); concat(s, '-', i, m); s || dt || b
            substring(s, 2); substring(s, 0, 2); substring(s, -2, 5); substring(s, -9, 7); substr(s, 2, -1); substring(s, y, 2); substring(s, i, i); substring(s, 2, i)
            round(m, 1); round(m); round(w, 9); CAST(round(m, 3) AS string); round(d); round(f, 2); round(y + 0); floor(m); ceil(w); ceiling(i); floor(d); ceil(f)
            isnan(d); isnan(f); nullif(i, 0); nullif(m, 2.35); greatest(i, y, l); least(f, d); greatest(s, 'b'); ltrim(s); rtrim(s); startswith(s, 'a'); endswith(s, ' '); contains(s, 'b'); pmod(i, 3); pmod(l, -5)
            """;

    private static Table inputs;

    @BeforeAll
    static void createInputs()
            throws IOException
    {
        inputs = create("expression_inputs", Map.of());
        insert(inputs);
    }

    @Test
    void testValues()
            throws IOException
    {
        List<String> expressions = List.of(EXPRESSIONS.strip().split("; |\n"));
        List<String> types = inputs.spark("DESCRIBE QUERY SELECT %s FROM {table}".formatted(String.join(", ", expressions))).column("data_type");
        Map<String, String> generated = new LinkedHashMap<>();
        for (int index = 0; index < expressions.size(); index++) {
            generated.put(expressions.get(index), types.get(index));
        }

        Table table = create("expressions", generated);
        insert(table);
        Rows ours = table.trino("SELECT * FROM {table} ORDER BY id");
        Rows sparks = inputs.spark("SELECT %s FROM {table} ORDER BY id".formatted(String.join(", ", expressions)));
        SoftAssertions.assertSoftly(softly -> {
            for (int index = 0; index < expressions.size(); index++) {
                int position = index;
                softly.assertThat(ours.column("g" + index)).as(expressions.get(index)).hasSize(6).isEqualTo(sparks.values().stream().map(row -> row.get(position)).toList());
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"y + 1Y", "i * 2", "- l", "abs(i)", "1 / d", "m % i", "w * w", "CAST(l AS int)", "CAST(d AS bigint)", "CAST(m AS decimal(9,1))", "CAST(s AS int)", "CAST(s AS date)"})
    void testErrors(String expression)
            throws IOException
    {
        Table table = create("error_" + Integer.toHexString(expression.hashCode()), Map.of("(%s) IS NULL".formatted(expression), "boolean"));
        assertThatThrownBy(() -> insert(table)).hasMessageContaining("Cannot evaluate the expression of generated column g0 ((%s) IS NULL) for the row".formatted(expression));
        assertThatThrownBy(() -> inputs.spark("SELECT %s FROM {table}".formatted(expression))).hasMessageFindingMatch("OVERFLOW|BY_ZERO|OUT_OF_RANGE|CAST_INVALID_INPUT");
    }

    private static void insert(Table table)
    {
        table.trino("INSERT INTO {table} (%s) %s".formatted(COLUMNS.stream().map(column -> column.split(" ")[0]).collect(joining(", ")), ROWS));
    }

    /**
     * Writes the first commit itself, as Spark's DDL allows only some functions in a generated column.
     *
     * @param generated the type of each expression
     */
    private static Table create(String name, Map<String, String> generated)
            throws IOException
    {
        ObjectNode schema = JsonNodeFactory.instance.objectNode().put("type", "struct");
        ArrayNode fields = schema.putArray("fields");
        COLUMNS.forEach(column -> addField(fields, column.split(" ")[0], column.split(" ")[1]));
        generated.forEach((expression, type) -> addField(fields, "g" + (fields.size() - COLUMNS.size()), LOG_TYPES.getOrDefault(type, type)).put("delta.generationExpression", expression));

        Table table = new Table(name);
        Files.createDirectories(table.log().directory());
        Files.writeString(
                table.log().file(0, "json"),
                """
                {"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":["timestampNtz"],"writerFeatures":["timestampNtz","generatedColumns"]}}
                {"metaData":{"id":"%s","format":{"provider":"parquet","options":{}},"schemaString":%s,"partitionColumns":[],"configuration":{}}}
                """.formatted(name, JsonNodeFactory.instance.textNode(schema.toString())));
        return table;
    }

    private static ObjectNode addField(ArrayNode fields, String name, String type)
    {
        return fields.addObject().put("name", name).put("type", type).put("nullable", true).putObject("metadata");
    }
}
