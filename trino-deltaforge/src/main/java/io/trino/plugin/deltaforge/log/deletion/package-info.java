/**
 * Deletion vectors: the positions of a data file's deleted rows, in each form that the protocol stores them.
 */
package io.trino.plugin.deltaforge.log.deletion;
