package io.trino.plugin.deltaforge.schema;

public record DeltaMap(DeltaType keyType, DeltaType valueType, boolean valueContainsNull)
        implements DeltaType {}
