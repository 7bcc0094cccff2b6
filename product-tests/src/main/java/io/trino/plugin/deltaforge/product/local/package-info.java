/**
 * Runs Trino and Delta Spark on this machine, each in a JVM of its own, and talks SQL to them.
 */
package io.trino.plugin.deltaforge.product.local;
