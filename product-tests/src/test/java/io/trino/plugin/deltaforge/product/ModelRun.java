package io.trino.plugin.deltaforge.product;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import io.trino.plugin.deltaforge.product.RandomStatements.Kind;
import io.trino.plugin.deltaforge.product.RandomStatements.Statement;
import io.trino.plugin.deltaforge.product.local.Rows;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

import static io.trino.plugin.deltaforge.product.ModelRun.Feature.FEED;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Both engines take turns on one table. After every step both must agree with a {@link Model}: on the rows, on an earlier version, and on the change feed.
 */
final class ModelRun
{
    private static final List<Kind> ROW_CHANGES = List.of(Kind.INSERT, Kind.DELETE, Kind.UPDATE, Kind.MERGE);
    private static final Set<Kind> NEEDS_MAPPING = Sets.immutableEnumSet(Kind.RENAME_COLUMN, Kind.DROP_COLUMN);

    private static final List<Kind> REDEFINITIONS = List.of(Kind.WIDEN_COLUMN, Kind.REPLACE);

    enum Feature
    {
        DELETION_VECTORS("deletion_vectors_enabled = true", "delta.enableDeletionVectors = true"),
        FEED("change_data_feed_enabled = true", "delta.enableChangeDataFeed = true"),
        ROW_TRACKING("row_tracking_enabled = true", "delta.enableRowTracking = true"),
        TIMESTAMPS("in_commit_timestamps_enabled = true", "delta.enableInCommitTimestamps = true"),
        NAME_MAPPING("column_mapping_mode = 'NAME'", "delta.columnMapping.mode = 'name'"),
        ID_MAPPING("column_mapping_mode = 'ID'", "delta.columnMapping.mode = 'id'"),
        // A run with this one also replaces the table
        WIDENING("type_widening_enabled = true", "delta.enableTypeWidening = true"),
        PARTITIONED("partitioned_by = ARRAY['s']", null),
        V2_CHECKPOINTS(null, "delta.checkpointPolicy = 'v2'");

        private final String trino;
        private final String spark;

        Feature(String trino, String spark)
        {
            this.trino = trino;
            this.spark = spark;
        }
    }

    private final Set<Feature> features;
    private final Random random;
    private final String name;
    private final Table table;
    private final Model model = new Model();
    private final RandomStatements statements;
    private final List<String> steps = new ArrayList<>();
    private final BiMap<String, String> rowIds = HashBiMap.create();
    private final Deque<Kind> otherKinds = new ArrayDeque<>();
    private long lastVacuum;
    private long lastColumnChange;

    ModelRun(long seed, Set<Feature> features)
    {
        this.features = features;
        random = new Random(seed);
        name = "model_" + seed;
        table = new Table(name);
        statements = new RandomStatements(random, model, definition());
    }

    /**
     * In a round each engine runs every kind of row change once, among some other statements.
     */
    void run(int rounds, int othersPerRound)
    {
        table.trino("SET SESSION lake.vacuum_min_retention = '0s'");
        table.targetFileSize("1kB");
        try {
            create();
            step(Kind.INSERT, true);
            for (int round = 0; round < rounds; round++) {
                Streams.forEachPair(deal(othersPerRound).stream(), deal(othersPerRound).stream(), (sparks, ours) -> {
                    step(sparks, false);
                    step(ours, true);
                });
            }
            checkFeedInSpark(Math.max(lastVacuum, lastColumnChange) + 1);
        }
        catch (RuntimeException | AssertionError e) {
            throw new AssertionError("%s with %s failed after:%n%s".formatted(name, features, String.join("\n", steps)), e);
        }
    }

    private void create()
    {
        String keyType = features.contains(Feature.WIDENING) ? "int" : "bigint";
        if (features.contains(Feature.V2_CHECKPOINTS) || random.nextBoolean()) {
            table.spark("CREATE TABLE {table} (id bigint, k %s, s string, v bigint) %s".formatted(keyType, definition().spark()));
        }
        else {
            table.trino("CREATE TABLE {table} (id bigint, k %s, s varchar, v bigint) %s".formatted(keyType, definition().trino()));
        }
        model.reach(0);
    }

    private Statement definition()
    {
        boolean partitioned = features.contains(Feature.PARTITIONED);
        return new Statement(
                "WITH (%s)".formatted(properties("checkpoint_interval = 5" + (partitioned ? "" : ", clustered_by = ARRAY['k', 'id']"), feature -> feature.trino)),
                "USING delta %s TBLPROPERTIES (%s)".formatted(partitioned ? "PARTITIONED BY (s)" : "CLUSTER BY (k, id)", properties("delta.checkpointInterval = 5", feature -> feature.spark)));
    }

    private String properties(String first, Function<Feature, String> property)
    {
        return Stream.concat(Stream.of(first), features.stream().map(property).filter(Objects::nonNull)).collect(joining(", "));
    }

    private List<Kind> deal(int others)
    {
        List<Kind> hand = new ArrayList<>(ROW_CHANGES);
        if (features.contains(Feature.WIDENING)) {
            hand.addAll(REDEFINITIONS);
        }
        for (int other = 0; other < others; other++) {
            if (otherKinds.isEmpty()) {
                List<Kind> all = Arrays.stream(Kind.values()).filter(kind -> !ROW_CHANGES.contains(kind) && !REDEFINITIONS.contains(kind) && applies(kind)).collect(toCollection(ArrayList::new));
                Collections.shuffle(all, random);
                otherKinds.addAll(all);
            }
            hand.add(otherKinds.remove());
        }
        Collections.shuffle(hand, random);
        return hand;
    }

    private boolean applies(Kind kind)
    {
        if (NEEDS_MAPPING.contains(kind)) {
            return features.contains(Feature.NAME_MAPPING) || features.contains(Feature.ID_MAPPING);
        }
        return kind != Kind.CLUSTER || !features.contains(Feature.PARTITIONED);
    }

    private void step(Kind kind, boolean ours)
    {
        long firstVersion = model.nextVersion();
        Statement statement = statements.next(kind);
        steps.add("%s %s: %s".formatted(firstVersion, ours ? "Trino" : "Spark", ours ? statement.trino() : statement.spark()));
        if (ours) {
            table.trino(withName(statement.trino()));
        }
        else {
            table.spark(statement.spark());
        }
        long version = table.log().version();
        model.reach(version);
        lastVacuum = kind == Kind.VACUUM ? version : lastVacuum;
        lastColumnChange = NEEDS_MAPPING.contains(kind) || kind == Kind.WIDEN_COLUMN ? version : lastColumnChange;

        checkRows();
        long earlier = random.nextLong(lastVacuum, version + 1);
        table.trino("SELECT * FROM {table} FOR VERSION AS OF " + earlier).assertSameAs(model.rowsAt(earlier), "Trino at version " + earlier);
        table.spark("SELECT * FROM {table} VERSION AS OF " + earlier).assertSameAs(model.rowsAt(earlier), "Spark at version " + earlier);
        if (features.contains(Feature.FEED)) {
            Rows changes = model.changesFrom(lastVacuum + 1);
            table.trino(withName("SELECT %s FROM TABLE(system.table_changes({name}, %s))".formatted(String.join(", ", changes.columns()), lastVacuum))).assertSameAs(changes, "Trino's feed");
        }
        checkFeedInSpark(Math.max(firstVersion, lastColumnChange + 1));
    }

    private void checkRows()
    {
        if (!features.contains(Feature.ROW_TRACKING)) {
            table.assertRows(model.rows());
            return;
        }
        Rows rows = table.trino("SELECT *, \"$row_id\" row_id, \"$row_commit_version\" written_in FROM {table}");
        rows.assertSameAs(table.spark("SELECT *, _metadata.row_id, _metadata.row_commit_version FROM {table}"), "Trino against Spark");
        select(rows, model.rows().columns()).assertSameAs(model.rows(), "Rows");
        select(rows, List.of("id", "written_in")).assertSameAs(model.rowVersions(), "Row versions");
        // The map refuses a row id that another row ever had
        select(rows, List.of("id", "row_id")).values().forEach(row -> assertThat(row.getLast()).as("Row id of " + row.getFirst()).isEqualTo(rowIds.computeIfAbsent(row.getFirst(), _ -> row.getLast())));
    }

    // Spark reads no feed across a renamed, dropped or widened column
    private void checkFeedInSpark(long firstVersion)
    {
        if (features.contains(Feature.FEED) && firstVersion < model.nextVersion()) {
            Rows changes = model.changesFrom(firstVersion);
            table.spark("SELECT %s FROM table_changes_by_path('%s', %s)".formatted(String.join(", ", changes.columns()), table.path(), firstVersion)).assertSameAs(changes, "Spark's feed");
        }
    }

    private String withName(String sql)
    {
        return sql.replace("{name}", "'%s', '%s'".formatted(Lake.SCHEMA, name));
    }

    private static Rows select(Rows rows, List<String> columns)
    {
        return new Rows(columns, rows.values().stream().map(row -> columns.stream().map(column -> row.get(rows.columns().indexOf(column))).toList()).toList());
    }
}
