/**
 * DELETE, UPDATE, MERGE and TRUNCATE, and the change data feed that records them.
 * {@link io.trino.plugin.deltaforge.change.RowChanges} is the coordinator's part, and
 * {@link io.trino.plugin.deltaforge.change.ChangeSinks} the way into that of the workers.
 */
package io.trino.plugin.deltaforge.change;
