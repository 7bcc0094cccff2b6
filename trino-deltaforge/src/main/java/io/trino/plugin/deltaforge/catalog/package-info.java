/**
 * From the name of a table to its location, and the storage that locations point to.
 */
package io.trino.plugin.deltaforge.catalog;
