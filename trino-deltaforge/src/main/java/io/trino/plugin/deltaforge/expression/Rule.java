package io.trino.plugin.deltaforge.expression;

import com.google.common.base.Ascii;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_UNSUPPORTED_FEATURE;

/**
 * An expression in a table's definition.
 *
 * @param role what messages call it
 */
record Rule(String role, String text, DeltaType type)
{
    private static final int SHOWN_LENGTH = 1000;

    /**
     * @param now the start of the statement
     */
    Term compile(DeltaStruct schema, Instant now)
    {
        Term term;
        try {
            term = Casts.cast(Parser.parse(text, schema, now), type);
        }
        catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw new TrinoException(
                    DELTAFORGE_UNSUPPORTED_FEATURE,
                    "Cannot insert or update rows: this connector cannot evaluate %s, because %s. Write with the engine that defined it, or drop it there.".formatted(this, e.getMessage()),
                    e);
        }
        return new Term(type, (rows, position) -> {
            try {
                Object value = term.evaluate(rows, position);
                if (value instanceof LocalDateTime) {
                    // Fails for a time that its column cannot hold
                    Values.toNative(type, value);
                }
                return value;
            }
            catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
                throw new RuleViolation("Cannot evaluate " + this, describeRow(schema, rows, position) + ": " + e.getMessage(), e);
            }
        });
    }

    /**
     * The fields that the text names. It need not be text that can be evaluated, so a keyword that is spelled as a column counts too.
     */
    List<FieldPath> fields(DeltaStruct schema)
    {
        Set<FieldPath> fields = new LinkedHashSet<>();
        Tokens tokens = new Tokens(text);
        while (!tokens.atEnd()) {
            if (!tokens.atName()) {
                tokens.take();
                continue;
            }
            boolean startsLiteral = tokens.at(Tokens.Kind.WORD) && tokens.isFollowedBy(Tokens.Kind.STRING);
            List<String> names = tokens.dottedName();
            if (!startsLiteral && !tokens.at("(")) {
                longestPath(schema, names).ifPresent(fields::add);
            }
        }
        return List.copyOf(fields);
    }

    String describeRow(DeltaStruct schema, Page rows, int position)
    {
        List<String> values = fields(schema).stream()
                .filter(field -> Values.isScalar(field.type()))
                .map(field -> field + " = " + Literals.toTrino(field.type(), Values.column(schema, field).evaluate(rows, position)))
                .toList();
        return values.isEmpty() ? "" : " for the row with " + String.join(", ", values);
    }

    // Names go on past an array or a map, where a path ends
    private static Optional<FieldPath> longestPath(DeltaStruct schema, List<String> names)
    {
        return IntStream.iterate(names.size(), length -> length > 0, length -> length - 1)
                .mapToObj(length -> schema.resolve(names.subList(0, length)))
                .flatMap(Optional::stream)
                .findFirst();
    }

    @Override
    public String toString()
    {
        return "%s (%s)".formatted(role, Ascii.truncate(text, SHOWN_LENGTH, "..."));
    }
}
