package io.trino.plugin.deltaforge.log;

import io.trino.plugin.deltaforge.log.action.CommitInfo;

import java.time.Instant;
import java.util.Optional;

/**
 * @param timestamp the time that time travel goes by
 */
public record HistoryEntry(long version, Instant timestamp, Optional<CommitInfo> commitInfo) {}
