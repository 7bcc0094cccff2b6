/**
 * Distinct-value counts and value sizes for the optimizer, which the log has no place for.
 */
package io.trino.plugin.deltaforge.analyze;
