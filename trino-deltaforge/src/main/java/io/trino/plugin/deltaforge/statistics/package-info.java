/**
 * The bounds of a file's columns: their JSON form, their typed form, and what they prove about a predicate.
 */
package io.trino.plugin.deltaforge.statistics;
