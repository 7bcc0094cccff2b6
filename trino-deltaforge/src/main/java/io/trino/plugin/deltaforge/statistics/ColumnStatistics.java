package io.trino.plugin.deltaforge.statistics;

import io.trino.spi.predicate.Range;

import java.util.Optional;

/**
 * @param nullCount rows in which the leaf or one of its parents is null
 * @param bounds the exact, whole minimum and maximum; absent if all values are null, one is NaN, or the type has no bounds
 */
public record ColumnStatistics(long nullCount, Optional<Range> bounds) {}
