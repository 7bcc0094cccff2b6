/**
 * What procedures and table functions need because the engine runs them past its usual ways: their table,
 * the user's rights on it, the plugin's class loader, and word of a cancel.
 */
package io.trino.plugin.deltaforge.procedure;
