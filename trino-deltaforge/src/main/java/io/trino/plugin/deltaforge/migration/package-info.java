/**
 * The settings of Trino's own Delta connector that have no counterpart here. Each is ignored with a warning or refused
 * with a reason, so that its catalog files carry over.
 */
package io.trino.plugin.deltaforge.migration;
