/**
 * Keeps tables healthy. Optimize plans from the log, cuts cells from a sample, and commits what the writer made,
 * the same way whether the engine runs it as a query or a procedure does on the coordinator.
 */
package io.trino.plugin.deltaforge.maintenance;
