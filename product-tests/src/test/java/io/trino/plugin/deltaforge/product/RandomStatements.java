package io.trino.plugin.deltaforge.product;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;

/**
 * Makes up statements for either engine, and applies each to a {@link Model}.
 */
final class RandomStatements
{
    private static final List<String> TEXTS = Arrays.asList("a", "b c", "d:%", "é", null);

    private final Random random;
    private final Model model;
    private final Statement definition;
    private final int key;
    private final int text;
    private long nextId;
    private int nextName;
    private int widenings;

    enum Kind
    {
        INSERT,
        DELETE,
        UPDATE,
        MERGE,
        TRUNCATE,
        CLUSTER,
        OPTIMIZE,
        CHECKPOINT,
        VACUUM,
        ADD_COLUMN,
        RENAME_COLUMN,
        DROP_COLUMN,
        WIDEN_COLUMN,
        REPLACE,
    }

    record Statement(String trino, String spark)
    {
        static Statement same(String sql)
        {
            return new Statement(sql, sql);
        }
    }

    private record Filter(String sql, Predicate<Map<Integer, String>> test) {}

    /**
     * Gives the model the columns {@code id}, {@code k}, {@code s} and {@code v}. All but {@code s} hold whole numbers, as do later ones.
     *
     * @param definition the clauses that give the table its layout and properties
     */
    RandomStatements(Random random, Model model, Statement definition)
    {
        this.definition = definition;
        this.random = random;
        this.model = model;
        model.addColumn("id");
        key = model.addColumn("k");
        text = model.addColumn("s");
        model.addColumn("v");
    }

    Statement next(Kind kind)
    {
        return switch (kind) {
            case INSERT -> insert();
            case DELETE -> delete(filter());
            case UPDATE -> update();
            case MERGE -> merge();
            case TRUNCATE -> new Statement("TRUNCATE TABLE {table}", delete(new Filter("true", _ -> true)).spark());
            case CLUSTER -> cluster();
            case OPTIMIZE -> new Statement("ALTER TABLE {table} EXECUTE optimize(mode => '%s')".formatted(pick(List.of("full", "incremental"))), "OPTIMIZE {table}");
            case CHECKPOINT -> checkpoint();
            case VACUUM -> new Statement("CALL system.vacuum({name}, '0s')", "VACUUM {table} RETAIN 0 HOURS");
            case ADD_COLUMN -> addColumn();
            case RENAME_COLUMN -> renameColumn();
            case DROP_COLUMN -> dropColumn();
            case WIDEN_COLUMN -> widenColumn();
            case REPLACE -> replace(filter());
        };
    }

    private Statement insert()
    {
        List<Map<Integer, String>> rows = Stream.generate(() -> newRow(nextId++)).limit(20 + random.nextInt(40)).toList();
        rows.forEach(model::insert);
        return Statement.same("INSERT INTO {table} VALUES " + rows.stream().map(this::tuple).collect(joining(", ")));
    }

    private Statement delete(Filter filter)
    {
        model.matching(filter.test()).forEach(model::delete);
        return Statement.same("DELETE FROM {table} WHERE " + filter.sql());
    }

    private Statement update()
    {
        Filter filter = filter();
        int slot = pick(slotsFrom(key));
        String value = value(slot);
        boolean adds = slot != text && random.nextBoolean();
        model.matching(filter.test()).forEach(row -> model.update(row, slot, adds ? Optional.ofNullable(row.get(slot)).map(old -> Long.toString(Long.parseLong(old) + 1)).orElse(null) : value));
        return Statement.same("UPDATE {table} SET %s = %s WHERE %s".formatted(name(slot), adds ? name(slot) + " + 1" : literal(slot, value), filter.sql()));
    }

    private Statement merge()
    {
        // An id that was deleted does not come back, so that an id names one row for ever
        List<Map<Integer, String>> matched = model.matching(_ -> random.nextInt(6) == 0);
        List<Map<Integer, String>> fresh = Stream.generate(() -> newRow(nextId++)).limit(1 + random.nextInt(5)).toList();
        int slot = pick(slotsFrom(key));
        boolean updates = random.nextInt(4) > 0;
        List<Map<Integer, String>> source = new ArrayList<>(fresh);
        for (Map<Integer, String> row : matched) {
            source.add(newRow(Model.id(row)));
            if (Model.id(row) % 3 == 0) {
                model.delete(row);
            }
            else if (updates) {
                model.update(row, slot, source.getLast().get(slot));
            }
        }
        fresh.forEach(model::insert);
        Collection<String> names = model.columns().values();
        return Statement.same("MERGE INTO {table} t USING (SELECT * FROM (VALUES %s) x(%s)) u ON t.id = u.id WHEN MATCHED AND t.id %% 3 = 0 THEN DELETE %s WHEN NOT MATCHED THEN INSERT (%2$s) VALUES (u.%s)".formatted(
                source.stream().map(this::tuple).collect(joining(", ")),
                String.join(", ", names),
                updates ? "WHEN MATCHED THEN UPDATE SET %s = u.%1$s".formatted(name(slot)) : "",
                String.join(", u.", names)));
    }

    private Statement cluster()
    {
        List<String> keys = Stream.of(Model.ID, key, text).filter(_ -> random.nextInt(3) > 0).map(this::name).toList();
        return new Statement(
                "ALTER TABLE {table} SET PROPERTIES clustered_by = ARRAY[%s]".formatted(keys.stream().map("'%s'"::formatted).collect(joining(", "))),
                "ALTER TABLE {table} CLUSTER BY " + (keys.isEmpty() ? "NONE" : "(%s)".formatted(String.join(", ", keys))));
    }

    // An interval of the coming version makes this very commit write one
    private Statement checkpoint()
    {
        return new Statement(
                "ALTER TABLE {table} SET PROPERTIES checkpoint_interval = " + model.nextVersion(),
                "ALTER TABLE {table} SET TBLPROPERTIES (delta.checkpointInterval = %s)".formatted(model.nextVersion()));
    }

    private Statement addColumn()
    {
        return Statement.same("ALTER TABLE {table} ADD COLUMN %s bigint".formatted(name(model.addColumn("c" + nextName++))));
    }

    private Statement renameColumn()
    {
        int slot = pick(slotsFrom(key));
        String old = name(slot);
        model.renameColumn(slot, "c" + nextName++);
        return Statement.same("ALTER TABLE {table} RENAME COLUMN %s TO %s".formatted(old, name(slot)));
    }

    private Statement dropColumn()
    {
        if (slotsFrom(text + 1).isEmpty()) {
            return addColumn();
        }
        int slot = pick(slotsFrom(text + 1));
        String name = name(slot);
        model.dropColumn(slot);
        return Statement.same("ALTER TABLE {table} DROP COLUMN " + name);
    }

    private Statement widenColumn()
    {
        String type = widenings++ == 0 ? "bigint" : "decimal(%s, 0)".formatted(20 + widenings);
        return new Statement(
                "ALTER TABLE {table} ALTER COLUMN %s SET DATA TYPE %s".formatted(name(key), type),
                "ALTER TABLE {table} ALTER COLUMN %s TYPE %s".formatted(name(key), type));
    }

    private Statement replace(Filter dropped)
    {
        List<Map<Integer, String>> kept = model.matching(dropped.test().negate());
        model.matching(_ -> true).forEach(model::delete);
        kept.forEach(model::insert);
        String statement = "CREATE OR REPLACE TABLE {table} %s AS SELECT * FROM {table} WHERE NOT coalesce(%s, false)";
        return new Statement(statement.formatted(definition.trino(), dropped.sql()), statement.formatted(definition.spark(), dropped.sql()));
    }

    private Filter filter()
    {
        long from = random.nextLong(nextId);
        long to = from + random.nextInt(60);
        int slot = pick(slotsFrom(key));
        String value = value(slot);
        Filter range = new Filter("id BETWEEN %s AND %s".formatted(from, to), row -> Model.id(row) >= from && Model.id(row) <= to);
        Filter equal = new Filter(name(slot) + (value == null ? " IS NULL" : " = " + literal(slot, value)), row -> Objects.equals(row.get(slot), value));
        return pick(List.of(
                range,
                equal,
                new Filter(range.sql() + " OR " + equal.sql(), range.test().or(equal.test())),
                new Filter("id %% 5 = %s".formatted(from % 5), row -> Model.id(row) % 5 == from % 5),
                new Filter("id = " + from, row -> Model.id(row) == from)));
    }

    private Map<Integer, String> newRow(long id)
    {
        Map<Integer, String> row = new HashMap<>(Map.of(Model.ID, Long.toString(id)));
        slotsFrom(key).forEach(slot -> row.compute(slot, (_, _) -> value(slot)));
        return row;
    }

    private String value(int slot)
    {
        if (slot == text) {
            return pick(TEXTS);
        }
        return random.nextInt(8) == 0 ? null : Integer.toString(random.nextInt(8));
    }

    private String tuple(Map<Integer, String> row)
    {
        return model.columns().keySet().stream().map(slot -> literal(slot, row.get(slot))).collect(joining(", ", "(", ")"));
    }

    private String literal(int slot, String value)
    {
        return slot == text && value != null ? "'" + value + "'" : Objects.toString(value, "NULL");
    }

    private List<Integer> slotsFrom(int first)
    {
        return model.columns().keySet().stream().filter(slot -> slot >= first).toList();
    }

    private String name(int slot)
    {
        return model.columns().get(slot);
    }

    private <T> T pick(List<T> choices)
    {
        return choices.get(random.nextInt(choices.size()));
    }
}
