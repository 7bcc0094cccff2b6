/**
 * The plugin's entry points, which translate Trino's calls and hand them to the packages below.
 */
package io.trino.plugin.deltaforge;
