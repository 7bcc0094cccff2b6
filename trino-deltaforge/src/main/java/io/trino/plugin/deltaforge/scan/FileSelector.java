package io.trino.plugin.deltaforge.scan;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.log.FileBatch;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.statistics.ColumnBounds;
import io.trino.plugin.deltaforge.statistics.DomainMatcher;
import io.trino.plugin.deltaforge.statistics.FileMatch;
import io.trino.spi.predicate.Domain;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

/**
 * Finds the files of a snapshot that may hold rows that pass a filter. On partition and hidden columns it is exact.
 */
public final class FileSelector
{
    private final Snapshot snapshot;
    private final RowFilter filter;
    private final Function<FileBatch, FileTest> test;

    /**
     * A filter applied to one batch.
     *
     * @param candidates keeps the positions whose files may match, in order
     */
    private record FileTest(UnaryOperator<int[]> candidates, IntPredicate allRowsMatch) {}

    public FileSelector(Snapshot snapshot, RowFilter filter)
    {
        this.snapshot = requireNonNull(snapshot, "snapshot is null");
        this.filter = requireNonNull(filter, "filter is null");
        this.test = compile(filter);
    }

    /**
     * A lazy stream with one element for each batch of the snapshot.
     *
     * @param boundsNeeded columns, beside the filter's, whose bounds the caller will ask for
     */
    public Stream<SelectedFiles> select(Collection<FieldPath> boundsNeeded)
    {
        Stream<FieldPath> filtered = filter.columns().stream().filter(ScanColumn::inSchema).map(ScanColumn::path);
        return snapshot.files(Stream.concat(filtered, boundsNeeded.stream()).collect(toImmutableSet())).map(this::select);
    }

    /**
     * Also serves batches of later commits, as long as the schema is the same.
     */
    public SelectedFiles select(FileBatch batch)
    {
        int[] live = batch.livePositions();
        return narrow(new SelectedFiles(batch, live.length, live, _ -> true));
    }

    SelectedFiles narrow(SelectedFiles files)
    {
        if (files.positions().length == 0) {
            return files;
        }
        FileTest bound = test.apply(files.batch());
        return new SelectedFiles(files.batch(), files.considered(), bound.candidates().apply(files.positions()), files.allRowsMatch().and(bound.allRowsMatch()));
    }

    private Function<FileBatch, FileTest> compile(RowFilter filter)
    {
        if (filter.domains().isNone()) {
            return _ -> anyOf(ImmutableList.of());
        }
        List<Function<FileBatch, FileTest>> parts = Stream.concat(
                        filter.domains().getDomains().orElseThrow().entrySet().stream().map(entry -> compile(entry.getKey(), entry.getValue())),
                        filter.choices().stream().map(choice -> combine(choice.stream().map(this::compile).toList(), FileSelector::anyOf)))
                .toList();
        return combine(parts, FileSelector::allOf);
    }

    private Function<FileBatch, FileTest> compile(ScanColumn column, Domain domain)
    {
        if (!column.inSchema()) {
            return batch -> exactly(position -> valueMatches(column, domain, batch, position));
        }
        DomainMatcher matcher = new DomainMatcher(column.path().type(), domain);
        boolean enforced = column.enforceable();
        return batch -> {
            ColumnBounds bounds = batch.bounds(column.path());
            IntPredicate allRowsMatch = position -> matcher.match(bounds, position) == FileMatch.ALL_ROWS;
            FileTest byBounds = new FileTest(positions -> matcher.candidates(bounds, positions), allRowsMatch);
            if (!enforced) {
                return byBounds;
            }
            // The engine will not check these rows again, so where bounds leave doubt the value decides
            FileTest byValue = exactly(allRowsMatch.or(position -> valueMatches(column, domain, batch, position)));
            return new FileTest(allOf(ImmutableList.of(byBounds, byValue)).candidates(), byValue.allRowsMatch());
        };
    }

    private boolean valueMatches(ScanColumn column, Domain domain, FileBatch batch, int position)
    {
        return domain.includesNullableValue(column.valueIn(snapshot.location(), batch.file(position)));
    }

    private static Function<FileBatch, FileTest> combine(List<Function<FileBatch, FileTest>> parts, Function<List<FileTest>, FileTest> combiner)
    {
        return batch -> combiner.apply(parts.stream().map(part -> part.apply(batch)).toList());
    }

    private static FileTest exactly(IntPredicate matches)
    {
        return new FileTest(positions -> Arrays.stream(positions).filter(matches).toArray(), matches);
    }

    private static FileTest allOf(List<FileTest> tests)
    {
        return new FileTest(
                positions -> {
                    int[] remaining = positions;
                    for (FileTest test : tests) {
                        remaining = test.candidates().apply(remaining);
                    }
                    return remaining;
                },
                tests.stream().map(FileTest::allRowsMatch).reduce(IntPredicate::and).orElse(_ -> true));
    }

    private static FileTest anyOf(List<FileTest> tests)
    {
        return new FileTest(
                positions -> {
                    BitSet kept = new BitSet();
                    tests.forEach(test -> Arrays.stream(test.candidates().apply(positions)).forEach(kept::set));
                    return kept.stream().toArray();
                },
                position -> tests.stream().anyMatch(test -> test.allRowsMatch().test(position)));
    }
}
