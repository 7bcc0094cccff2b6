/**
 * The catalog's own access control, and what plans and metrics may show of the values that a user cannot read.
 */
package io.trino.plugin.deltaforge.security;
