/**
 * The plugin's entry points, which translate Trino's calls and hand them to the packages below.
 * Start at {@link io.trino.plugin.deltaforge.DeltaforgeMetadata}; docs/architecture.md gives the order of the packages.
 */
package io.trino.plugin.deltaforge;
