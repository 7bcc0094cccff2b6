/**
 * The core that every kind of clustering shares. {@link io.trino.plugin.deltaforge.clustering.CellTree} cuts rows into cells along the curve,
 * {@link io.trino.plugin.deltaforge.clustering.Layout} measures the health of a table's files, and
 * {@link io.trino.plugin.deltaforge.clustering.RewritePlanner} chooses those to rewrite. Values go in and a plan comes out; nothing here does I/O.
 */
package io.trino.plugin.deltaforge.clustering;
