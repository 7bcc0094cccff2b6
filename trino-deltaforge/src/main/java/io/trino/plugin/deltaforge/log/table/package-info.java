/**
 * What a table is, apart from its files: schema, properties, clustering keys, and the protocol features that these need.
 */
package io.trino.plugin.deltaforge.log.table;
