package io.trino.plugin.deltaforge.log.action;

import com.google.common.collect.ImmutableList;

import java.util.List;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * @param readerFeatures present at reader version 3
 * @param writerFeatures present at writer version 7
 */
public record Protocol(int minReaderVersion, int minWriterVersion, Optional<List<String>> readerFeatures, Optional<List<String>> writerFeatures)
        implements Action
{
    public static final int READER_WITH_FEATURES = 3;
    public static final int WRITER_WITH_FEATURES = 7;

    public Protocol
    {
        checkArgument(minReaderVersion > 0 && minWriterVersion > 0, "the protocol lacks a reader or a writer version");
        readerFeatures = normalize(readerFeatures, minReaderVersion >= READER_WITH_FEATURES);
        writerFeatures = normalize(writerFeatures, minWriterVersion >= WRITER_WITH_FEATURES);
    }

    /**
     * Other readers insist that a list is there exactly when the version calls for one.
     */
    private static Optional<List<String>> normalize(Optional<List<String>> features, boolean expected)
    {
        List<String> names = ImmutableList.copyOf(features.orElse(List.of()));
        return expected || !names.isEmpty() ? Optional.of(names) : Optional.empty();
    }
}
