package io.trino.plugin.deltaforge.optimize;

import com.google.inject.Inject;
import io.trino.plugin.deltaforge.clustering.Candidate;
import io.trino.plugin.deltaforge.clustering.Candidate.Origin;
import io.trino.plugin.deltaforge.clustering.Layout;
import io.trino.plugin.deltaforge.clustering.RewriteGroup;
import io.trino.plugin.deltaforge.clustering.RewritePlan;
import io.trino.plugin.deltaforge.clustering.RewritePlanner;
import io.trino.plugin.deltaforge.clustering.RewritePolicy;
import io.trino.plugin.deltaforge.log.FileBatch;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.table.ClusteringKeys;
import io.trino.plugin.deltaforge.log.table.FieldNames;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.WriteKind;
import io.trino.plugin.deltaforge.optimize.OptimizePlan.Group;
import io.trino.plugin.deltaforge.optimize.OptimizePlan.Input;
import io.trino.plugin.deltaforge.scan.FileSelector;
import io.trino.plugin.deltaforge.scan.RowFilter;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.statistics.PartitionValues;
import io.trino.plugin.deltaforge.write.FileMarks;
import io.trino.plugin.deltaforge.write.WriteTarget;
import io.trino.plugin.deltaforge.write.Writes;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static java.util.Objects.requireNonNull;

/**
 * Checks an optimize, and puts the log's facts about the files before the {@link RewritePlanner}. It opens no data file.
 */
public final class OptimizePlanner
{
    // So that a change of keys cannot rewrite a huge table by surprise
    private static final long DEFAULT_OTHER_KEYS_SIZE = 100L << 30;

    private final Writes writes;

    @Inject
    public OptimizePlanner(Writes writes)
    {
        this.writes = requireNonNull(writes, "writes is null");
    }

    public OptimizeHandle prepare(ConnectorSession session, SchemaTableName table, Snapshot snapshot, OptimizeOptions options)
    {
        TableDefinition definition = snapshot.definition();
        definition.checkWritable(WriteKind.REWRITE);
        WriteTarget target = writes.target(session, snapshot.location(), definition)
                .withExtraColumns(ScanColumn.rowTrackingFields(definition));
        return new OptimizeHandle(table, options.zorderBy().isEmpty() ? target : target.withKeys(zorderKeys(table, definition, options.zorderBy())), options);
    }

    public static OptimizePlan plan(OptimizeHandle optimize, Snapshot snapshot, RowFilter filter)
    {
        return plan(optimize, snapshot, filter, policy(optimize));
    }

    static RewritePolicy policy(OptimizeHandle optimize)
    {
        OptimizeOptions options = optimize.options();
        return new RewritePolicy(
                options.full(),
                optimize.target().options().targetFileSize(),
                options.fileSizeThreshold(),
                options.maxRewriteSize().orElse(Long.MAX_VALUE),
                options.full() || options.maxRewriteSize().isPresent() ? Long.MAX_VALUE : DEFAULT_OTHER_KEYS_SIZE);
    }

    static OptimizePlan plan(OptimizeHandle optimize, Snapshot snapshot, RowFilter filter, RewritePolicy policy)
    {
        if (filter.equals(RowFilter.ALL)) {
            Optional<OptimizePlan> repeated = OptimizeHistory.ifRepeated(optimize, snapshot);
            if (repeated.isPresent()) {
                return repeated.get();
            }
        }

        TableLayout table = TableLayout.load(snapshot, optimize.target().keys());
        Candidates candidates = new Candidates(optimize.target(), table.layout());
        FileSelector selector = new FileSelector(snapshot, filter);
        for (TableLayout.Files files : table.batches()) {
            int index = 0;
            for (int position : selector.select(files.batch()).positions()) {
                while (files.positions()[index] != position) {
                    index++;
                }
                candidates.add(files.batch(), position, files.firstNumber() + index);
            }
        }
        RewritePlan plan = RewritePlanner.plan(candidates.all, policy);
        return new OptimizePlan(optimize, snapshot, filter, plan.groups().stream().map(candidates::resolve).toList(), plan.remainingBytes(), plan.otherProviderFiles());
    }

    private static List<FieldPath> zorderKeys(SchemaTableName table, TableDefinition definition, List<String> names)
    {
        if (!definition.clusteringKeys().isEmpty()) {
            throw new TrinoException(INVALID_PROCEDURE_ARGUMENT, "Cannot use zorder_by on %s: it has clustered_by. Run optimize without it, or change clustered_by.".formatted(table));
        }
        List<FieldPath> keys = ClusteringKeys.resolve(definition.schema(), names);
        for (FieldPath key : keys) {
            if (definition.partitionColumns().contains(key.column())) {
                throw new TrinoException(INVALID_PROCEDURE_ARGUMENT, "Cannot order %s by %s: it is a partition column, so each file has one value of it. Leave it out of zorder_by.".formatted(table, FieldNames.format(key)));
            }
            if (!definition.statisticsColumns().contains(key)) {
                throw new TrinoException(INVALID_PROCEDURE_ARGUMENT, "Cannot order %s by %s: the log keeps no statistics for it, so no file could be skipped. Add it to the table's statistics columns, or use clustered_by.".formatted(table, FieldNames.format(key)));
            }
        }
        return keys;
    }

    private static final class Candidates
    {
        private final List<DeltaField> partitionColumns;
        private final FileMarks marks;
        private final Layout layout;
        private final List<Candidate> all = new ArrayList<>();
        private final List<Place> places = new ArrayList<>();
        private final Map<String, Integer> runs = new HashMap<>();
        // By parsed value, since one value has several spellings
        private final Map<List<Optional<?>>, Integer> partitions = new HashMap<>();

        private Marks lastMarks;

        private record Place(FileBatch batch, int position, int number) {}

        private record Marks(Optional<String> provider, Map<String, String> tags, Origin origin, Optional<Integer> run, boolean madeForTargetSize) {}

        Candidates(WriteTarget target, Layout layout)
        {
            partitionColumns = target.definition().partitionColumns();
            marks = new FileMarks(target.keys(), target.options().targetFileSize());
            this.layout = layout;
        }

        void add(FileBatch batch, int position, int number)
        {
            int id = all.size();
            Marks mark = marksOf(batch.clusteringProvider(position), batch.tags(position), id);
            long rows = batch.recordCount(position);
            all.add(new Candidate(
                    id,
                    partitionColumns.isEmpty() ? 0 : partition(batch.partitionValues(position)),
                    batch.size(position),
                    (double) batch.deletedRows(position) / Math.max(1, Math.max(rows, batch.deletedRows(position))),
                    mark.origin(),
                    mark.run().orElse(id),
                    mark.madeForTargetSize(),
                    layout.box(number)));
            places.add(new Place(batch, position, number));
        }

        Group resolve(RewriteGroup group)
        {
            return new Group(group, group.files().stream()
                    .map(choice -> {
                        Place place = places.get(choice.file().id());
                        AddFile file = place.batch().file(place.position());
                        return new Input(file, place.batch().liveRows(place.position()), choice.reason(), layout.health(place.number()), group.expectedGain(choice.file()));
                    })
                    .toList());
        }

        // Neighbouring files mostly share their tags
        private Marks marksOf(Optional<String> provider, Map<String, String> tags, int id)
        {
            if (lastMarks == null || !lastMarks.tags().equals(tags) || !lastMarks.provider().equals(provider)) {
                Optional<Integer> run = marks.run(tags).map(name -> runs.computeIfAbsent(name, _ -> id));
                lastMarks = new Marks(provider, tags, marks.origin(provider, tags), run, marks.isMadeForTargetSize(tags));
            }
            return lastMarks;
        }

        private int partition(Map<String, String> values)
        {
            return partitions.computeIfAbsent(PartitionValues.parseAll(partitionColumns, values), _ -> partitions.size());
        }
    }
}
