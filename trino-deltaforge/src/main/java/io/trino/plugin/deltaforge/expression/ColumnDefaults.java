package io.trino.plugin.deltaforge.expression;

import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.STRING;
import static io.trino.spi.StandardErrorCode.INVALID_DEFAULT_COLUMN_VALUE;
import static java.time.ZoneOffset.UTC;

/**
 * Translates defaults. The log holds any Spark expression, while Trino, which fills the columns that a statement leaves out, takes only literals.
 */
public final class ColumnDefaults
{
    public static final String KEY = "CURRENT_DEFAULT";

    private static final DeltaStruct NO_COLUMNS = new DeltaStruct(List.of());
    // Marks text in Spark's dialect, in a form that SHOW CREATE TABLE can print
    private static final String FOREIGN = "spark_sql";

    private ColumnDefaults() {}

    /**
     * @param text a literal from a statement, or what {@link #describe} gave for another column; empty drops the default
     */
    public static DeltaField set(DeltaField column, Optional<String> text, ZoneId zone)
    {
        try {
            return column.withMetadataText(KEY, text.map(value -> value.startsWith(FOREIGN + "(")
                    ? (String) Literals.fromTrino(STRING, value.substring(FOREIGN.length() + 1, value.length() - 1), UTC)
                    : Literals.toSpark(column.type(), Literals.fromTrino(column.type(), value, zone))));
        }
        catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw new TrinoException(INVALID_DEFAULT_COLUMN_VALUE, "Cannot make %s the default of column %s: %s. Give a plain literal of the column's type.".formatted(text.orElseThrow(), column.name(), e.getMessage()), e);
        }
    }

    /**
     * The default as users see it.
     */
    public static Optional<String> describe(DeltaField column)
    {
        return rule(column).map(rule -> Optional.of(rule)
                .filter(_ -> !Functions.readsClock(rule.text()))
                .flatMap(_ -> literal(rule, Instant.EPOCH))
                .orElseGet(() -> "%s(%s)".formatted(FOREIGN, Literals.toTrino(STRING, rule.text()))));
    }

    /**
     * The literal for one statement. It is NULL for a default that cannot be evaluated, which {@link NewRows} then refuses.
     */
    public static Optional<String> valueAt(DeltaField column, Instant now)
    {
        return rule(column).map(rule -> literal(rule, now).orElse("NULL"));
    }

    /**
     * The refusal of a statement that needs the column's default, if it cannot be evaluated.
     */
    static Optional<TrinoException> refusal(DeltaField column, Instant now)
    {
        return rule(column)
                .filter(rule -> literal(rule, now).isEmpty())
                .map(rule -> new TrinoException(INVALID_DEFAULT_COLUMN_VALUE, "Cannot insert a row without a value for %s: this connector cannot evaluate %s. Give the column a value other than NULL.".formatted(column.name(), rule)));
    }

    private static Optional<Rule> rule(DeltaField column)
    {
        return column.metadataText(KEY).map(text -> new Rule("its default", text, column.type()));
    }

    private static Optional<String> literal(Rule rule, Instant now)
    {
        try {
            return Optional.of(Literals.toTrino(rule.type(), rule.compile(NO_COLUMNS, now).evaluate(new Page(1), 0)));
        }
        catch (TrinoException _) {
            return Optional.empty();
        }
    }
}
