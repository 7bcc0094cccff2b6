/**
 * Distinct-value counts and value sizes for the optimizer, which the log has no place for.
 * {@link io.trino.plugin.deltaforge.analyze.Analyze} keeps them in a file beside the log, and
 * {@link io.trino.plugin.deltaforge.analyze.Estimates} adds them to the log's own statistics. They never affect a result.
 */
package io.trino.plugin.deltaforge.analyze;
