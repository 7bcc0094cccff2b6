package io.trino.plugin.deltaforge.optimize;

import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.trino.filesystem.Location;
import io.trino.plugin.deltaforge.log.Transaction;
import io.trino.plugin.deltaforge.log.Turn;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.table.WriteKind;
import io.trino.plugin.deltaforge.optimize.OptimizePlan.Input;
import io.trino.plugin.deltaforge.write.Fragments;
import io.trino.plugin.deltaforge.write.Writes;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

import static io.trino.spi.StandardErrorCode.GENERIC_INTERNAL_ERROR;
import static java.util.Objects.requireNonNull;

/**
 * Swaps the files of a plan for those that were written, if they hold as many rows.
 */
final class OptimizeCommit
{
    private final Writes writes;
    private final FileSampler sampler;

    @Inject
    OptimizeCommit(Writes writes, FileSampler sampler)
    {
        this.writes = requireNonNull(writes, "writes is null");
        this.sampler = requireNonNull(sampler, "sampler is null");
    }

    /**
     * @param backgroundTurn present for a run that must yield to statements
     */
    OptimizeMetrics commit(ConnectorSession session, OptimizePlan plan, Collection<Slice> fragments, Optional<Supplier<Turn>> backgroundTurn)
    {
        List<AddFile> added = Fragments.decode(fragments);
        List<AddFile> removed = plan.inputs().stream().map(Input::file).toList();
        OptimizeMetrics metrics = OptimizeMetrics.of(plan, added);
        if (removed.isEmpty()) {
            return metrics;
        }

        Location table = plan.snapshot().location();
        List<Location> newFiles = AddFile.locations(table, added);
        long writtenRows = added.stream().mapToLong(file -> file.recordCount().orElseThrow()).sum();
        // The log's counts can be missing or wrong, and then the files themselves decide
        if (plan.inputs().stream().anyMatch(input -> input.liveRows() < 0) || writtenRows != plan.inputs().stream().mapToLong(Input::liveRows).sum()) {
            long rows = sampler.countRows(session, plan.snapshot(), removed);
            if (rows != writtenRows) {
                writes.discard(session, table, newFiles);
                throw new TrinoException(GENERIC_INTERNAL_ERROR, "Optimize of %s wrote %s rows for %s. Nothing was committed.".formatted(plan.optimize().table(), writtenRows, rows));
            }
        }

        Transaction transaction = plan.snapshot().newTransaction(WriteKind.REWRITE);
        backgroundTurn.ifPresent(transaction::inTurn);
        transaction.remove(removed);
        transaction.add(added);
        if (!plan.optimize().target().extraColumns().isEmpty()) {
            transaction.preserveRowIds();
        }
        writes.commit(session, table, transaction, OptimizeHistory.describe(plan, added, metrics, backgroundTurn.isPresent()), newFiles);
        return metrics;
    }
}
