/**
 * Rewrites files into a better layout. It plans from the log, cuts cells from a sample, and commits what the writer made.
 * {@link io.trino.plugin.deltaforge.optimize.OptimizeStatement} has the engine run that as a query, and
 * {@link io.trino.plugin.deltaforge.optimize.LocalRewrite} runs the same parts on the coordinator.
 */
package io.trino.plugin.deltaforge.optimize;
