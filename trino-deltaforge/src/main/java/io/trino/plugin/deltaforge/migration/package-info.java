/**
 * The settings of Trino's own Delta connector that have no counterpart here.
 */
package io.trino.plugin.deltaforge.migration;
