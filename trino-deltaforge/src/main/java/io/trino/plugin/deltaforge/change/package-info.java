/**
 * DELETE, UPDATE, MERGE and TRUNCATE, and the change data feed that records them.
 */
package io.trino.plugin.deltaforge.change;
