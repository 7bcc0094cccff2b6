package io.trino.plugin.deltaforge.ddl;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.trino.plugin.deltaforge.schema.ColumnMappingMode;
import jakarta.validation.constraints.NotNull;

/**
 * The properties of new tables whose CREATE leaves them out. Each shuts out older readers, so each is off unless asked for.
 */
public class TableDefaultsConfig
{
    private ColumnMappingMode columnMappingMode = ColumnMappingMode.NONE;
    private boolean deletionVectorsEnabled;
    private boolean typeWideningEnabled;

    @NotNull
    public ColumnMappingMode getColumnMappingMode()
    {
        return columnMappingMode;
    }

    @Config("deltaforge.column-mapping-mode")
    @ConfigDescription("Default of the table property column_mapping_mode")
    public TableDefaultsConfig setColumnMappingMode(ColumnMappingMode columnMappingMode)
    {
        this.columnMappingMode = columnMappingMode;
        return this;
    }

    public boolean isDeletionVectorsEnabled()
    {
        return deletionVectorsEnabled;
    }

    @Config("delta.deletion-vectors-enabled")
    @ConfigDescription("Default of the table property deletion_vectors_enabled")
    public TableDefaultsConfig setDeletionVectorsEnabled(boolean deletionVectorsEnabled)
    {
        this.deletionVectorsEnabled = deletionVectorsEnabled;
        return this;
    }

    public boolean isTypeWideningEnabled()
    {
        return typeWideningEnabled;
    }

    @Config("deltaforge.type-widening-enabled")
    @ConfigDescription("Default of the table property type_widening_enabled")
    public TableDefaultsConfig setTypeWideningEnabled(boolean typeWideningEnabled)
    {
        this.typeWideningEnabled = typeWideningEnabled;
        return this;
    }
}
