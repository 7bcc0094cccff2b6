/**
 * Delta's types, column mapping, and the Trino types that stand for them. A stored type is what files and writers hold;
 * queries see the same, but with JSON in place of variant.
 */
package io.trino.plugin.deltaforge.schema;
