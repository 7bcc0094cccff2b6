/**
 * The actions of the Delta protocol, under the names that they have in the log.
 */
package io.trino.plugin.deltaforge.log.action;
