/**
 * Turns rows into data files: the sinks, and the clustering writer behind them with its memory budget and spill.
 * Nothing here commits.
 */
package io.trino.plugin.deltaforge.write;
