/**
 * The procedures that look after a catalog's names and caches: {@code register_table}, {@code unregister_table} and
 * {@code flush_metadata_cache}. None of them changes a table's files.
 */
package io.trino.plugin.deltaforge.admin;
