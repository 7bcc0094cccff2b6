/**
 * A table's log: snapshots and their files, checkpoints, history, and the one commit path.
 * The entry point is {@link io.trino.plugin.deltaforge.log.TableLogs}.
 */
package io.trino.plugin.deltaforge.log;
