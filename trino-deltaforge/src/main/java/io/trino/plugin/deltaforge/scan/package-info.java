/**
 * Reading a table. {@link io.trino.plugin.deltaforge.scan.Pushdown} takes from a query's plan what lets it read less,
 * {@link io.trino.plugin.deltaforge.scan.FileSelector} finds the files that it needs, {@link io.trino.plugin.deltaforge.scan.ScanSplits}
 * packs them into splits, and {@link io.trino.plugin.deltaforge.scan.FileReader} gives the rows in them.
 */
package io.trino.plugin.deltaforge.scan;
