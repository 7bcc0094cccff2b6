/**
 * The statements that create, describe, change and fill tables, one class for each.
 */
package io.trino.plugin.deltaforge.ddl;
