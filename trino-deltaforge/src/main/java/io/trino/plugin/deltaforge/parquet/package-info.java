/**
 * Pages to and from a Parquet file. {@link io.trino.plugin.deltaforge.parquet.ParquetFiles} is the way in.
 */
package io.trino.plugin.deltaforge.parquet;
