/**
 * Catalog settings, session properties and error codes.
 */
package io.trino.plugin.deltaforge.config;
