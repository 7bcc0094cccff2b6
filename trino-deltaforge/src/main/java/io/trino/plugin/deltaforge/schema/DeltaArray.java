package io.trino.plugin.deltaforge.schema;

public record DeltaArray(DeltaType elementType, boolean containsNull)
        implements DeltaType {}
