package io.trino.plugin.deltaforge.expression;

import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.schema.JsonTrees;
import io.trino.spi.TrinoException;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BOOLEAN;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.stream.Collectors.joining;

/**
 * What a table demands of new rows, beyond NOT NULL: constraints, and generated and identity columns.
 */
public record TableRules(DeltaStruct schema, Map<String, String> configuration)
{
    public static final String CONSTRAINT_PREFIX = "delta.constraints.";
    public static final String INVARIANT = "delta.invariants";
    public static final String GENERATION_EXPRESSION = "delta.generationExpression";
    public static final String COLLATIONS = "__COLLATIONS";
    public static final String TYPE_WITH_LENGTHS = "__CHAR_VARCHAR_TYPE_STRING";

    private static final Pattern BOUNDED_STRING = Pattern.compile("(?i)(?:var)?char\\((\\d+)\\)");

    /**
     * Whether the table fills the column where a new row has NULL.
     */
    public static boolean isComputed(DeltaField column)
    {
        return generation(column).isPresent() || Identity.isIdentity(column);
    }

    /**
     * Refuses, with its text, an expression that cannot be evaluated exactly.
     */
    public void checkEvaluable()
    {
        expressions().forEach(rule -> rule.compile(schema, Instant.now()));
        schema.fields().stream().filter(Identity::isIdentity).forEach(Identity::of);
    }

    /**
     * Checks a column that an update sets.
     */
    public void checkAssignable(String name)
    {
        if (schema.field(name).filter(TableRules::isComputed).isPresent()) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot update column %s: the table computes its values. Leave it out of SET.".formatted(name));
        }
    }

    /**
     * Refuses a new schema in which an expression would fail or mean something else.
     */
    public void checkSurvives(DeltaStruct newSchema)
    {
        // The expressions of dropped fields go with them
        TableRules after = new TableRules(newSchema, configuration);
        after.expressions().forEach(rule -> rule.fields(schema).stream().filter(field -> !isUnchanged(field, newSchema)).findFirst().ifPresent(field -> {
            throw new TrinoException(NOT_SUPPORTED, "Cannot drop, rename or retype %s: %s uses it. Drop that first.".formatted(field, rule));
        }));
        for (DeltaField column : newSchema.fields()) {
            Optional<FieldPath> before = schema.resolvePhysical(List.of(column.physicalName()));
            if (isComputed(column) && before.filter(old -> !storedType(old.type()).equals(storedType(column.type()))).isPresent()) {
                throw new TrinoException(NOT_SUPPORTED, "Cannot change the type of %s: the table computes its values. Add a column of the new type instead.".formatted(column.name()));
            }
            if (isComputed(column) && column.metadata().containsKey(ColumnDefaults.KEY)) {
                throw new TrinoException(NOT_SUPPORTED, "Column %s cannot have a default: the table computes its values".formatted(column.name()));
            }
        }
    }

    /**
     * The schema after a statement, with the marks of its identity columns past the values that it used.
     *
     * @param count the largest {@link NewRows#identityValuesUsed} of the statement
     */
    public DeltaStruct withIdentityValuesUsed(long count)
    {
        return changeIdentities(column -> column.withMetadata(Identity.HIGH_WATER_MARK, Optional.of(Long.toString(Identity.of(column).value(count - 1)))));
    }

    /**
     * The part of the schema that inserts leave as it is.
     */
    public DeltaStruct withoutIdentityMarks()
    {
        return changeIdentities(column -> column.withMetadata(Identity.HIGH_WATER_MARK, Optional.empty()));
    }

    /**
     * Each must be true of every row. NULL is not enough.
     */
    Stream<Rule> checks()
    {
        return Stream.concat(constraints(), fields(schema.fields().stream().map(FieldPath::of)).flatMap(field -> lengthLimit(field).stream()));
    }

    static Optional<Rule> generation(DeltaField column)
    {
        return column.metadataText(GENERATION_EXPRESSION).map(text -> new Rule("the expression of generated column " + column.name(), text, column.type()));
    }

    private Stream<Rule> expressions()
    {
        return Stream.concat(constraints(), schema.fields().stream().flatMap(column -> generation(column).stream()));
    }

    private Stream<Rule> constraints()
    {
        Stream<Rule> named = configuration.entrySet().stream()
                .filter(entry -> entry.getKey().regionMatches(true, 0, CONSTRAINT_PREFIX, 0, CONSTRAINT_PREFIX.length()))
                .map(entry -> new Rule("the CHECK constraint " + entry.getKey().substring(CONSTRAINT_PREFIX.length()), entry.getValue(), BOOLEAN));
        return Stream.concat(named, fields(schema.fields().stream().map(FieldPath::of)).flatMap(field -> invariant(field).stream()));
    }

    private DeltaStruct changeIdentities(UnaryOperator<DeltaField> change)
    {
        return new DeltaStruct(schema.fields().stream().map(column -> Identity.isIdentity(column) ? change.apply(column) : column).toList());
    }

    // As in Spark, the metadata of fields inside arrays and maps has no effect
    private static Stream<FieldPath> fields(Stream<FieldPath> paths)
    {
        return paths.flatMap(path -> path.type() instanceof DeltaStruct struct
                ? Stream.concat(Stream.of(path), fields(struct.fields().stream().map(path::child)))
                : Stream.of(path));
    }

    private static Optional<Rule> invariant(FieldPath field)
    {
        return field.fields().getLast().metadataText(INVARIANT).map(json -> new Rule("the invariant of " + field, invariantText(json), BOOLEAN));
    }

    /**
     * An invariant in an unknown form is no expression either, and is refused as one.
     */
    private static String invariantText(String json)
    {
        try {
            return JsonTrees.parse("an invariant", json).at("/expression/expression").asText(json);
        }
        catch (IllegalArgumentException _) {
            return json;
        }
    }

    private static Optional<Rule> lengthLimit(FieldPath field)
    {
        String name = field.names().stream().map(part -> "`" + part.replace("`", "``") + "`").collect(joining("."));
        return field.fields().getLast().metadataText(TYPE_WITH_LENGTHS)
                .map(BOUNDED_STRING::matcher)
                .filter(Matcher::matches)
                .map(type -> new Rule("the type %s of %s".formatted(type.group(), field), "%s IS NULL OR length(%s) <= %s".formatted(name, name, type.group(1)), BOOLEAN));
    }

    private static boolean isUnchanged(FieldPath field, DeltaStruct newSchema)
    {
        return newSchema.resolve(field.names())
                .filter(other -> other.physicalNames().equals(field.physicalNames()) && storedType(other.type()).equals(storedType(field.type())))
                .isPresent();
    }
}
