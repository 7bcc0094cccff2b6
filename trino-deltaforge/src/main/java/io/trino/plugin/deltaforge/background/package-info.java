/**
 * Optimizes tables and changes their keys unasked, on the coordinator, within a budget, and out of the way of users.
 * {@link io.trino.plugin.deltaforge.background.Background} is its one thread, and the way in.
 */
package io.trino.plugin.deltaforge.background;
