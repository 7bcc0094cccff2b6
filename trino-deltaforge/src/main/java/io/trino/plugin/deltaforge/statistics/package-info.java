/**
 * The bounds of a file's columns: their JSON form, their typed form, and what they prove about a predicate.
 * A bound that is missing or in doubt proves nothing, so it never hides a row.
 */
package io.trino.plugin.deltaforge.statistics;
