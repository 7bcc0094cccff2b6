package io.trino.plugin.deltaforge.log;

import com.google.common.collect.Lists;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * The files of a version: segments that versions share, each with the adds that later actions have superseded.
 *
 * @param commitCount how many commits after the checkpoint this reflects
 */
record LiveFiles(List<Part> parts, int commitCount)
{
    static LiveFiles of(List<Segment> checkpoint)
    {
        return new LiveFiles(checkpoint.stream().map(segment -> new Part(segment, new BitSet())).toList(), 0);
    }

    /**
     * @param commits all commits after the checkpoint
     */
    LiveFiles advance(LogStorage storage, List<LogFile> commits)
    {
        if (commitCount == commits.size()) {
            return this;
        }
        LaterActions later = new LaterActions();
        List<Part> added = new ArrayList<>();
        List<JsonSegment> newestFirst = Lists.transform(commits.subList(commitCount, commits.size()).reversed(), JsonSegment::new);
        storage.workers().map(newestFirst, segment -> segment.actions(storage)).forEach(actions -> {
            BitSet superseded = actions.supersede(later);
            if (superseded.cardinality() < actions.adds().getPositionCount()) {
                added.add(new Part(actions.segment(), superseded));
            }
        });
        Stream<Part> kept = later.isEmpty() ? parts.stream() : storage.workers().map(parts, part -> part.supersede(storage, later));
        return new LiveFiles(Stream.concat(kept, added.reversed().stream()).toList(), commits.size());
    }

    /**
     * @param superseded never changed, since versions share it
     */
    record Part(Segment segment, BitSet superseded)
    {
        private Part supersede(LogStorage storage, LaterActions later)
        {
            SegmentColumns columns = new SegmentColumns(storage, segment);
            int[] hashes = columns.pathHashes().values();
            BitSet changed = (BitSet) superseded.clone();
            for (int position = 0; position < hashes.length; position++) {
                if (later.mayName(hashes[position]) && columns.identities().key(position).filter(later::supersede).isPresent()) {
                    changed.set(position);
                }
            }
            return new Part(segment, changed);
        }
    }
}
