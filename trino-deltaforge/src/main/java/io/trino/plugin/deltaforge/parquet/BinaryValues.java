package io.trino.plugin.deltaforge.parquet;

import io.trino.spi.block.VariableWidthBlock;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.Encoding;

import java.util.Arrays;
import java.util.Optional;

import static java.lang.Math.min;

final class BinaryValues
        implements ChunkValues
{
    private static final int MAX_DICTIONARY_BYTES = 1 << 20;

    private final byte[] bytes;
    private final long[] spans;
    private final Workspace workspace;
    private final Optional<ChunkDictionary> dictionary;

    // The prefix and the span of each dictionary entry, side by side
    private final long[] entries;
    private final int maxEntries;
    private final int[] table;
    private final int mask;
    private final ByteSink dictionaryBody;
    private int distinct;

    BinaryValues(VariableWidthBlock block, int[] positions, int count, Workspace workspace)
    {
        this.workspace = workspace;
        bytes = block.getRawSlice().byteArray();
        spans = workspace.values(count);
        gather(block, positions, count, spans);

        maxEntries = min(count / 2, ChunkDictionary.MAX_SIZE);
        entries = workspace.dictionaryEntries(maxEntries * 2);
        mask = ChunkDictionary.tableSize(maxEntries) - 1;
        table = workspace.zeroedTable(mask + 1);
        dictionaryBody = workspace.emptyDictionary();
        long[] ids = workspace.ids(count);
        boolean fits = block.getPositionCount() <= count / 2 ? findSharedIds(positions, block.getPositionCount(), count, ids) : findIds(count, ids);
        dictionary = fits && count > 0 ? Optional.of(new ChunkDictionary(dictionaryBody, distinct, ids)) : Optional.empty();
    }

    private static void gather(VariableWidthBlock block, int[] positions, int count, long[] spans)
    {
        int[] offsets = block.getRawOffsets();
        int base = block.getRawArrayBase();
        int origin = block.getRawSlice().byteArrayOffset();
        for (int i = 0; i < count; i++) {
            int index = base + positions[i];
            spans[i] = ByteSpans.span(origin + offsets[index], offsets[index + 1] - offsets[index]);
        }
    }

    private boolean findIds(int count, long[] ids)
    {
        // Prefixes first: in so short a loop the processor overlaps the cache misses
        for (int from = 0; from < count; from += 1024) {
            int to = min(count, from + 1024);
            for (int i = from; i < to; i++) {
                ids[i] = ByteSpans.prefix(bytes, spans[i]);
            }
            for (int i = from; i < to; i++) {
                int id = findId(spans[i], ids[i]);
                if (id < 0) {
                    return false;
                }
                ids[i] = id;
            }
            if (ChunkDictionary.isHopeless(to, distinct)) {
                return false;
            }
        }
        return true;
    }

    /**
     * For values that share few positions, each of which is hashed once.
     */
    private boolean findSharedIds(int[] positions, int positionCount, int count, long[] ids)
    {
        int[] known = new int[positionCount];
        Arrays.fill(known, -1);
        for (int i = 0; i < count; i++) {
            int id = known[positions[i]];
            if (id < 0) {
                id = findId(spans[i], ByteSpans.prefix(bytes, spans[i]));
                if (id < 0) {
                    return false;
                }
                known[positions[i]] = id;
            }
            ids[i] = id;
        }
        return true;
    }

    /**
     * @return -1 if the value is new and the dictionary is full
     */
    private int findId(long span, long prefix)
    {
        int slot = (int) (ByteSpans.hash(bytes, span, prefix) >>> Long.numberOfLeadingZeros(mask));
        // Each slot holds an id plus one
        for (int id = table[slot] - 1; id >= 0; id = table[slot] - 1) {
            if (entries[2 * id] == prefix && ByteSpans.equalAfterPrefix(bytes, entries[2 * id + 1], span)) {
                return id;
            }
            slot = (slot + 1) & mask;
        }
        return addEntry(slot, span, prefix);
    }

    private int addEntry(int slot, long span, long prefix)
    {
        if (distinct == maxEntries || dictionaryBody.size() > MAX_DICTIONARY_BYTES) {
            return -1;
        }
        dictionaryBody.writeFixed(ByteSpans.length(span), Integer.BYTES);
        dictionaryBody.write(bytes, ByteSpans.start(span), ByteSpans.length(span));
        entries[2 * distinct] = prefix;
        entries[2 * distinct + 1] = span;
        table[slot] = distinct + 1;
        return distinct++;
    }

    @Override
    public Optional<ChunkDictionary> dictionary()
    {
        return dictionary;
    }

    @Override
    public long size(int from, int to)
    {
        long size = (long) (to - from) * Integer.BYTES;
        if (dictionary.isEmpty()) {
            for (int i = from; i < to; i++) {
                size += ByteSpans.length(spans[i]);
            }
        }
        return size;
    }

    @Override
    public Encoding write(int from, int to, ByteSink output)
    {
        long[] lengths = workspace.pageValues(to - from);
        for (int i = from; i < to; i++) {
            lengths[i - from] = ByteSpans.length(spans[i]);
        }
        workspace.encodings().writeDeltas(lengths, 0, to - from, Integer.BYTES, output);
        for (int i = from; i < to; i++) {
            output.write(bytes, ByteSpans.start(spans[i]), ByteSpans.length(spans[i]));
        }
        return Encoding.DELTA_LENGTH_BYTE_ARRAY;
    }

    @Override
    public boolean addBounds(int from, int to, Statistics<?> statistics)
    {
        if (dictionary.isEmpty()) {
            ByteSpans.addBounds(bytes, spans, from, to, statistics);
            return true;
        }
        long[] ids = dictionary.orElseThrow().ids();
        boolean[] used = new boolean[distinct];
        for (int i = from; i < to; i++) {
            used[(int) ids[i]] = true;
        }
        long[] usedSpans = workspace.pageValues(distinct);
        int count = 0;
        for (int id = 0; id < distinct; id++) {
            usedSpans[count] = entries[2 * id + 1];
            count += used[id] ? 1 : 0;
        }
        ByteSpans.addBounds(bytes, usedSpans, 0, count, statistics);
        return true;
    }
}
