/**
 * Optimizes tables and changes their keys unasked, on the coordinator, within a budget, and out of the way of users.
 */
package io.trino.plugin.deltaforge.background;
