/**
 * The core that every kind of clustering shares: the curve, the cells that it cuts rows into, the health of a
 * layout, and the choice of files to rewrite. Values go in and a plan comes out; nothing here does I/O.
 */
package io.trino.plugin.deltaforge.clustering;
