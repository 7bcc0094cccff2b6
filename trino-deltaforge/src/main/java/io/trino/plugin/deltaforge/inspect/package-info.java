/**
 * Metadata tables and table functions. They read the log, and open no data file.
 */
package io.trino.plugin.deltaforge.inspect;
