/**
 * Delta's types, column mapping, and the Trino types that stand for them.
 */
package io.trino.plugin.deltaforge.schema;
