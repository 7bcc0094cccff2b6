/**
 * The Spark SQL text of constraints, defaults and generated columns: it is evaluated as Spark evaluates it in ANSI
 * mode with the time zone UTC, or refused.
 * <p>
 * Trino's own operators cannot do this, as they differ in division, decimal types, NaN and casts.
 */
package io.trino.plugin.deltaforge.expression;
