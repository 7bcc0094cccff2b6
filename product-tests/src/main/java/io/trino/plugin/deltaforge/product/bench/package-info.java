/**
 * The command {@code deltaforge bench}: our connector beside Delta Spark and Trino's own connector, on the
 * same input, with the same heap, codec and file size.
 */
package io.trino.plugin.deltaforge.product.bench;
