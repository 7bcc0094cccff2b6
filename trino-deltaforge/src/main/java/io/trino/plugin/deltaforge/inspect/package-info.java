/**
 * Metadata tables and table functions: reports on one version of a table, and the rights that each needs.
 * {@link io.trino.plugin.deltaforge.inspect.MetadataTables} finds the former, and
 * {@link io.trino.plugin.deltaforge.inspect.Inspections} runs the latter. The advice and the change data feed are only presented here.
 */
package io.trino.plugin.deltaforge.inspect;
