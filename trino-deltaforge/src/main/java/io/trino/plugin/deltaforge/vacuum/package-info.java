/**
 * Deletes the files that no version within the retention needs. {@link io.trino.plugin.deltaforge.vacuum.VacuumPlan} finds them,
 * for the procedure and for its dry run alike. A file in doubt is kept.
 */
package io.trino.plugin.deltaforge.vacuum;
