package io.trino.plugin.deltaforge.expression;

import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;

import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;
import static io.trino.spi.type.TypeUtils.writeNativeValue;

/**
 * Completes and checks the rows that one sink inserts or updates. Pages start with the table's columns, in their
 * stored types, and any further channels pass through. NOT NULL is left to the file writer. Not thread-safe.
 */
public final class NewRows
{
    private final DeltaStruct schema;
    private final List<UnaryOperator<Page>> insertSteps = new ArrayList<>();
    private final List<UnaryOperator<Page>> updateSteps = new ArrayList<>();
    private final List<Consumer<Page>> checks;
    private long identityValuesUsed;

    /**
     * @param now the start of the statement
     * @param identityIndexes for the column in a channel, numbers from zero that no other sink of the statement gets
     */
    public NewRows(TableRules rules, Instant now, IntFunction<LongSupplier> identityIndexes)
    {
        this.schema = rules.schema();
        for (DeltaField column : schema.fields()) {
            ColumnDefaults.refusal(column, now).ifPresent(refusal -> insertSteps.add(rows -> requireValues(column, rows, refusal)));
            if (Identity.isIdentity(column)) {
                Identity identity = Identity.of(column);
                LongSupplier indexes = identityIndexes.apply(schema.indexOf(column));
                insertSteps.add(rows -> number(column, identity, indexes, rows));
            }
        }
        // After the identity columns, which they may use
        for (DeltaField column : schema.fields()) {
            TableRules.generation(column).ifPresent(rule -> {
                Term term = rule.compile(schema, now);
                insertSteps.add(rows -> generateOrVerify(column, rule, term, rows));
                updateSteps.add(rows -> replace(column, rows, position -> term.evaluate(rows, position)));
            });
        }
        checks = rules.checks().map(rule -> check(rule, rule.compile(schema, now))).toList();
    }

    /**
     * NULL in a generated or an identity column asks for its value, since Trino sends NULL for a column that the statement leaves out.
     */
    public Page inserted(Page rows)
    {
        return process(insertSteps, rows);
    }

    public Page updated(Page rows)
    {
        try {
            return process(updateSteps, rows);
        }
        catch (RuleViolation e) {
            throw e.ofUpdate();
        }
    }

    /**
     * How far into the free identity values this sink has reached. The commit must record the largest count of all sinks.
     */
    public long identityValuesUsed()
    {
        return identityValuesUsed;
    }

    private Page process(List<UnaryOperator<Page>> steps, Page input)
    {
        Page rows = input;
        for (UnaryOperator<Page> step : steps) {
            rows = step.apply(rows);
        }
        for (Consumer<Page> check : checks) {
            check.accept(rows);
        }
        return rows;
    }

    private Page requireValues(DeltaField column, Page rows, TrinoException refusal)
    {
        if (rows.getBlock(schema.indexOf(column)).hasNull()) {
            throw refusal;
        }
        return rows;
    }

    private Page number(DeltaField column, Identity identity, LongSupplier indexes, Page rows)
    {
        Term given = Values.column(schema, FieldPath.of(column));
        return replace(column, rows, position -> {
            Object value = given.evaluate(rows, position);
            if (value == null) {
                long index = indexes.getAsLong();
                identityValuesUsed = Math.max(identityValuesUsed, index + 1);
                return identity.value(index);
            }
            if (!identity.takesExplicitValues()) {
                throw new TrinoException(CONSTRAINT_VIOLATION, "Cannot insert %s into column %s: it is GENERATED ALWAYS AS IDENTITY. Leave the column out.".formatted(value, column.name()));
            }
            return value;
        });
    }

    private Page generateOrVerify(DeltaField column, Rule rule, Term term, Page rows)
    {
        Term given = Values.column(schema, FieldPath.of(column));
        return replace(column, rows, position -> {
            Object value = given.evaluate(rows, position);
            Object expected = term.evaluate(rows, position);
            if (value != null && (expected == null || Values.compare(value, expected) != 0)) {
                throw new TrinoException(CONSTRAINT_VIOLATION, "Cannot insert %s into column %s: %s gives %s%s. Leave the column out.".formatted(
                        Literals.toTrino(column.type(), value),
                        column.name(),
                        rule,
                        Literals.toTrino(column.type(), expected),
                        rule.describeRow(schema, rows, position)));
            }
            return expected;
        });
    }

    private Consumer<Page> check(Rule rule, Term term)
    {
        return rows -> {
            for (int position = 0; position < rows.getPositionCount(); position++) {
                if (!Boolean.TRUE.equals(term.evaluate(rows, position))) {
                    throw new RuleViolation("Cannot write the rows: %s does not hold".formatted(rule), rule.describeRow(schema, rows, position), null);
                }
            }
        };
    }

    private Page replace(DeltaField column, Page rows, IntFunction<Object> valueAt)
    {
        Type type = storedType(column.type());
        BlockBuilder values = type.createBlockBuilder(null, rows.getPositionCount());
        for (int position = 0; position < rows.getPositionCount(); position++) {
            Object value = valueAt.apply(position);
            writeNativeValue(type, values, value == null ? null : Values.toNative(column.type(), value));
        }
        Block[] blocks = new Block[rows.getChannelCount()];
        Arrays.setAll(blocks, rows::getBlock);
        blocks[schema.indexOf(column)] = values.build();
        return new Page(rows.getPositionCount(), blocks);
    }
}
