package io.trino.plugin.deltaforge.log;

import io.trino.plugin.deltaforge.log.LogCache.Retained;
import io.trino.plugin.deltaforge.log.action.LogPaths;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;
import static io.trino.plugin.deltaforge.log.CheckpointColumns.addField;
import static io.trino.plugin.deltaforge.log.RepeatedValues.text;

/**
 * The data files and deletion vectors that a segment does not name by their place under the table's directory. Most have none.
 */
record ForeignPaths(List<Entry> entries)
        implements Retained
{
    private static final int ENTRY_SIZE = instanceSize(Entry.class);
    private static final Optional<String> STORED_BY_PATH = Optional.of("p");

    record Entry(int position, String path) {}

    static ForeignPaths read(LogStorage storage, Segment segment)
    {
        List<Entry> entries = new ArrayList<>();
        int[] first = {0};
        segment.read(storage, List.of(addField("path"), addField("deletionVector", "storageType"), addField("deletionVector", "pathOrInlineDv")), page -> {
            for (int row = 0; row < page.getPositionCount(); row++) {
                addIfForeign(entries, first[0] + row, text(page.getBlock(0), row));
                if (text(page.getBlock(1), row).equals(STORED_BY_PATH)) {
                    addIfForeign(entries, first[0] + row, text(page.getBlock(2), row));
                }
            }
            first[0] += page.getPositionCount();
        });
        return new ForeignPaths(entries);
    }

    @Override
    public long retainedBytes()
    {
        return estimatedSizeOf(entries, entry -> ENTRY_SIZE + estimatedSizeOf(entry.path()));
    }

    private static void addIfForeign(List<Entry> entries, int position, Optional<String> path)
    {
        if (path.isPresent() && (LogPaths.isAbsolute(path.get()) || path.get().startsWith("../"))) {
            entries.add(new Entry(position, path.get()));
        }
    }
}
