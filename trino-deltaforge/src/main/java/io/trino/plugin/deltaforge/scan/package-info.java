/**
 * Reading a table: which files a query needs, the splits that carry them, and the rows in them.
 */
package io.trino.plugin.deltaforge.scan;
