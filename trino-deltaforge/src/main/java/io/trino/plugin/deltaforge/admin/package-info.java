/**
 * The procedures that look after a catalog's names and caches.
 */
package io.trino.plugin.deltaforge.admin;
