package io.trino.plugin.deltaforge.expression;

import com.google.common.base.CharMatcher;
import io.airlift.slice.Slices;
import io.trino.plugin.deltaforge.expression.Tokens.Kind;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.schema.Limits;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.plugin.deltaforge.expression.Casts.cast;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BINARY;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BOOLEAN;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BYTE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.DATE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.DOUBLE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.FLOAT;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.INTEGER;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.LONG;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.SHORT;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.STRING;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.TIMESTAMP;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.TIMESTAMP_NTZ;
import static java.lang.Math.max;
import static java.util.Locale.ENGLISH;

/**
 * Reads Spark SQL straight into a {@link Term}, one method for each level of precedence.
 */
final class Parser
{
    /**
     * Bounds the stack of both parsing and evaluation. In a chain such as {@code a + b + c}, each operator is a level.
     */
    private static final int MAX_DEPTH = 100;

    private final Tokens tokens;
    private final DeltaStruct schema;
    private final Instant now;
    private int depth;

    private interface Operation
    {
        Term apply(String operator, Term left, Term right);
    }

    private Parser(String text, DeltaStruct schema, Instant now)
    {
        this.tokens = new Tokens(text);
        this.schema = schema;
        this.now = now;
    }

    /**
     * @throws IllegalArgumentException if the text cannot be evaluated exactly
     */
    static Term parse(String text, DeltaStruct schema, Instant now)
    {
        checkArgument(text.length() <= Limits.EXPRESSION_LENGTH, "it is longer than %s characters", Limits.EXPRESSION_LENGTH);
        Parser parser = new Parser(text, schema, now);
        Term term = parser.expression();
        parser.tokens.require(parser.tokens.atEnd());
        return term;
    }

    private Term expression()
    {
        return nested(() -> Logic.or(list("OR", () -> Logic.and(list("AND", this::negation)))));
    }

    private Term negation()
    {
        return tokens.accept("NOT") ? Logic.not(nested(this::negation)) : predicate();
    }

    private Term predicate()
    {
        Term value = comparison();
        boolean is = tokens.accept("IS");
        boolean negated = tokens.accept("NOT");
        Optional<String> keyword = is ? tokens.acceptAny("NULL", "TRUE", "FALSE", "DISTINCT") : tokens.acceptAny("IN", "BETWEEN", "LIKE", "RLIKE", "REGEXP");
        if (keyword.isEmpty()) {
            tokens.require(!is && !negated);
            return value;
        }
        Term test = switch (keyword.get()) {
            case "NULL" -> Logic.isNull(value);
            case "TRUE", "FALSE" -> Logic.compare("<=>", value, Term.literal(BOOLEAN, keyword.get().equals("TRUE")));
            case "DISTINCT" -> Logic.not(Logic.compare("<=>", value, after("FROM", this::comparison)));
            case "IN" -> Logic.in(value, arguments());
            case "BETWEEN" -> Logic.between(value, comparison(), after("AND", this::comparison));
            case "LIKE" -> Patterns.like(value, comparison().constantText());
            default -> Patterns.matches(value, comparison().constantText());
        };
        return negated ? Logic.not(test) : test;
    }

    private Term comparison()
    {
        return chain(this::sum, Logic::compare, "=", "==", "<>", "!=", "<", "<=", ">", ">=", "<=>");
    }

    private Term sum()
    {
        return chain(this::product, (operator, left, right) -> operator.equals("||") ? Functions.concat(List.of(left, right)) : Arithmetic.apply(operator, left, right), "+", "-", "||");
    }

    private Term product()
    {
        return chain(this::signed, Arithmetic::apply, "*", "/", "%");
    }

    private Term signed()
    {
        // Before a number, the sign is part of the literal
        if (tokens.at("-") && !tokens.isFollowedBy(Kind.NUMBER)) {
            return Arithmetic.negate(after("-", () -> nested(this::signed)));
        }
        Term term = primary();
        return tokens.accept("::") ? cast(term, type()).computed() : term;
    }

    private Term primary()
    {
        if (tokens.accept("-")) {
            return number("-" + tokens.take());
        }
        if (tokens.at(Kind.NUMBER)) {
            return number(tokens.take());
        }
        if (tokens.at(Kind.STRING)) {
            return Term.literal(STRING, tokens.string());
        }
        if (tokens.accept("(")) {
            return closed(expression());
        }
        if (tokens.accept("CASE")) {
            return choice();
        }
        if (tokens.accept("NULL")) {
            return Term.NULL;
        }
        if (tokens.at("TRUE") || tokens.at("FALSE")) {
            return Term.literal(BOOLEAN, Boolean.parseBoolean(tokens.take()));
        }
        return tokens.at(Kind.WORD) && tokens.isFollowedBy(Kind.STRING) ? typedLiteral() : reference();
    }

    private Term typedLiteral()
    {
        if (tokens.accept("X")) {
            return Term.literal(BINARY, Slices.wrappedBuffer(HexFormat.of().parseHex(tokens.string())));
        }
        DeltaType type = type();
        return Term.literal(type, Casts.parse(tokens.string(), type));
    }

    private Term reference()
    {
        List<String> names = tokens.dottedName();
        String name = String.join(".", names).toLowerCase(ENGLISH);
        if (name.equals("cast") && tokens.accept("(")) {
            return closed(cast(expression(), after("AS", this::type))).computed();
        }
        if (tokens.at("(")) {
            return Functions.call(name, arguments(), now).computed();
        }
        Optional<FieldPath> column = schema.resolve(names);
        if (column.isPresent()) {
            checkArgument(!column.get().fields().getLast().metadata().containsKey(TableRules.COLLATIONS), "%s has a collation", column.get());
            return Values.column(schema, column.get());
        }
        checkArgument(name.equals("current_date") || name.equals("current_timestamp"), "%s is neither a column nor a supported keyword", name);
        return Functions.call(name, List.of(), now);
    }

    private Term choice()
    {
        Optional<Term> subject = tokens.at("WHEN") ? Optional.empty() : Optional.of(expression().shared());
        List<Term> conditions = new ArrayList<>();
        List<Term> results = new ArrayList<>();
        do {
            Term condition = after("WHEN", this::expression);
            conditions.add(subject.map(value -> Logic.compare("=", value, condition)).orElse(condition));
            results.add(after("THEN", this::expression));
        }
        while (tokens.at("WHEN"));
        results.add(tokens.accept("ELSE") ? expression() : Term.NULL);
        tokens.expect("END");
        return Logic.choose(conditions, results);
    }

    private DeltaType type()
    {
        String name = tokens.keyword();
        return switch (name) {
            case "boolean" -> BOOLEAN;
            case "tinyint", "byte" -> BYTE;
            case "smallint", "short" -> SHORT;
            case "int", "integer" -> INTEGER;
            case "bigint", "long" -> LONG;
            case "float", "real" -> FLOAT;
            case "double" -> DOUBLE;
            case "string" -> STRING;
            case "binary" -> BINARY;
            case "date" -> DATE;
            case "timestamp", "timestamp_ltz" -> TIMESTAMP;
            case "timestamp_ntz" -> TIMESTAMP_NTZ;
            case "decimal", "dec", "numeric" -> tokens.accept("(") ? closed(new DeltaDecimal(tokens.integer(), tokens.accept(",") ? tokens.integer() : 0)) : new DeltaDecimal(10, 0);
            default -> throw new IllegalArgumentException("the type %s is not supported".formatted(name));
        };
    }

    private static Term number(String token)
    {
        checkArgument(token.length() <= Limits.NUMBER_LENGTH, "a number has more than %s digits", Limits.NUMBER_LENGTH);
        String digits = CharMatcher.inRange('A', 'Z').trimTrailingFrom(token.toUpperCase(ENGLISH));
        DeltaType type = switch (token.substring(digits.length()).toUpperCase(ENGLISH)) {
            case "Y" -> BYTE;
            case "S" -> SHORT;
            case "L" -> LONG;
            case "F" -> FLOAT;
            case "D" -> DOUBLE;
            case "BD" -> decimalType(new BigDecimal(digits));
            default -> digits.contains("E") ? DOUBLE : exactType(digits);
        };
        return Term.literal(type, Casts.parse(digits, type));
    }

    private static DeltaType exactType(String digits)
    {
        BigDecimal value = new BigDecimal(digits);
        int bits = value.unscaledValue().bitLength();
        if (digits.contains(".") || bits >= Long.SIZE) {
            return decimalType(value);
        }
        return bits < Integer.SIZE ? INTEGER : LONG;
    }

    private static DeltaDecimal decimalType(BigDecimal value)
    {
        return new DeltaDecimal(max(value.precision(), value.scale()), value.scale());
    }

    private List<Term> arguments()
    {
        tokens.expect("(");
        return closed(tokens.at(")") ? List.of() : list(",", this::expression));
    }

    private List<Term> list(String separator, Supplier<Term> item)
    {
        List<Term> items = new ArrayList<>();
        do {
            items.add(item.get());
        }
        while (tokens.accept(separator));
        return items;
    }

    private Term chain(Supplier<Term> operand, Operation operation, String... operators)
    {
        int outerDepth = depth;
        Term left = operand.get();
        for (Optional<String> operator = tokens.acceptAny(operators); operator.isPresent(); operator = tokens.acceptAny(operators)) {
            descend();
            left = operation.apply(operator.get(), left, operand.get());
        }
        depth = outerDepth;
        return left;
    }

    private Term nested(Supplier<Term> inner)
    {
        descend();
        Term term = inner.get();
        depth--;
        return term;
    }

    private void descend()
    {
        depth++;
        checkArgument(depth <= MAX_DEPTH, "it is nested more than %s levels deep", MAX_DEPTH);
    }

    private <T> T after(String keyword, Supplier<T> next)
    {
        tokens.expect(keyword);
        return next.get();
    }

    private <T> T closed(T content)
    {
        tokens.expect(")");
        return content;
    }
}
