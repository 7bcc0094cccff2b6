/**
 * The statements that create, describe, change and fill tables, one class for each. They translate SQL's terms into a
 * definition or a list of files, and commit that; {@link io.trino.plugin.deltaforge.log.table} decides what a definition may be.
 */
package io.trino.plugin.deltaforge.ddl;
