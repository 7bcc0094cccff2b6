package io.trino.plugin.deltaforge.change;

import com.google.common.collect.ImmutableMap;
import io.trino.plugin.deltaforge.log.Operation;
import io.trino.plugin.deltaforge.log.action.AddFile;

import java.util.List;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * What the table's history says about a change, in Spark's words.
 */
final class ChangeHistory
{
    private ChangeHistory() {}

    static Operation truncate(List<AddFile> removed)
    {
        return new Operation("TRUNCATE", ImmutableMap.of(), ImmutableMap.of("numRemovedFiles", (long) removed.size()));
    }

    /**
     * The engine gives a connector all three statements alike, so the name follows from what became of the rows.
     */
    static Operation describe(ChangeSet changes)
    {
        RowCounts rows = changes.rows();
        Set<String> markedPaths = changes.marked().stream().map(AddFile::path).collect(toImmutableSet());
        List<AddFile> gone = changes.removed().stream().filter(file -> !markedPaths.contains(file.path())).toList();
        long vectorsRemoved = countVectors(changes.removed());
        boolean merge = rows.inserted() > 0 || (rows.updated() > 0 && rows.deleted() > 0);

        ImmutableMap.Builder<String, Long> metrics = ImmutableMap.<String, Long>builder()
                .put(merge ? "numTargetRowsCopied" : "numCopiedRows", rows.copied())
                .put(merge ? "numTargetFilesAdded" : "numAddedFiles", (long) changes.added().size())
                .put(merge ? "numTargetBytesAdded" : "numAddedBytes", size(changes.added()))
                .put(merge ? "numTargetFilesRemoved" : "numRemovedFiles", (long) gone.size())
                .put(merge ? "numTargetBytesRemoved" : "numRemovedBytes", size(gone))
                .put(merge ? "numTargetChangeFilesAdded" : "numAddedChangeFiles", (long) changes.feed().size())
                .put(merge ? "numTargetDeletionVectorsAdded" : "numDeletionVectorsAdded", (long) changes.marked().size())
                .put(merge ? "numTargetDeletionVectorsRemoved" : "numDeletionVectorsRemoved", vectorsRemoved)
                .put(merge ? "numTargetDeletionVectorsUpdated" : "numDeletionVectorsUpdated", vectorsRemoved - countVectors(gone));
        if (merge) {
            metrics.put("numTargetRowsInserted", rows.inserted())
                    .put("numTargetRowsUpdated", rows.updated())
                    .put("numTargetRowsDeleted", rows.deleted())
                    .put("numOutputRows", rows.inserted() + rows.updated() + rows.copied());
            return new Operation("MERGE", ImmutableMap.of(), metrics.buildOrThrow());
        }
        if (rows.updated() > 0) {
            return new Operation("UPDATE", ImmutableMap.of(), metrics.put("numUpdatedRows", rows.updated()).buildOrThrow());
        }
        return new Operation("DELETE", ImmutableMap.of(), metrics.put("numDeletedRows", rows.deleted()).buildOrThrow());
    }

    private static long size(List<AddFile> files)
    {
        return files.stream().mapToLong(AddFile::size).sum();
    }

    private static long countVectors(List<AddFile> files)
    {
        return files.stream().filter(file -> file.deletionVector().isPresent()).count();
    }
}
