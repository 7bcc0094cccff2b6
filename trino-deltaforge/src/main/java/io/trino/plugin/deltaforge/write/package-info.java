/**
 * Turns rows into data files: the sinks, and the clustering writer behind them with its memory budget and spill.
 * {@link io.trino.plugin.deltaforge.write.Writes} is the way in. What a commit holds is for its callers to say.
 */
package io.trino.plugin.deltaforge.write;
