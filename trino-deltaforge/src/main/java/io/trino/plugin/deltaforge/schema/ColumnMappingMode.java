package io.trino.plugin.deltaforge.schema;

/**
 * How the fields of a table are found in its data files.
 */
public enum ColumnMappingMode
{
    NONE,
    NAME,
    ID,
}
