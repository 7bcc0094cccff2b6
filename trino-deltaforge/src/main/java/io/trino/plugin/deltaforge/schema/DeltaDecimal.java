package io.trino.plugin.deltaforge.schema;

import static com.google.common.base.Preconditions.checkArgument;

public record DeltaDecimal(int precision, int scale)
        implements DeltaType
{
    public DeltaDecimal
    {
        checkArgument(precision >= 1 && precision <= 38 && scale >= 0 && scale <= precision, "decimal(%s,%s) is not a valid type", precision, scale);
    }
}
