/**
 * From the name of a schema, table or view to its location, in a warehouse directory or a metastore, and the checks
 * before a directory is moved or deleted. {@link io.trino.plugin.deltaforge.catalog.Catalog} is the way in.
 */
package io.trino.plugin.deltaforge.catalog;
