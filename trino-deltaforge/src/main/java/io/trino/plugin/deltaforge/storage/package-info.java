/**
 * Object stores, reached through Trino's file system libraries.
 */
package io.trino.plugin.deltaforge.storage;
