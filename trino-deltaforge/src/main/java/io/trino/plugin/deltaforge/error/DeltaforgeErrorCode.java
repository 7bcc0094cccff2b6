package io.trino.plugin.deltaforge.error;

import io.trino.spi.ErrorCode;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.ErrorType;

import static io.trino.spi.ErrorType.EXTERNAL;
import static io.trino.spi.ErrorType.INSUFFICIENT_RESOURCES;
import static io.trino.spi.ErrorType.USER_ERROR;

public enum DeltaforgeErrorCode
        implements ErrorCodeSupplier
{
    DELTAFORGE_INVALID_LOG(0, EXTERNAL),
    DELTAFORGE_BAD_DATA(1, EXTERNAL),
    DELTAFORGE_FILESYSTEM_ERROR(2, EXTERNAL),
    DELTAFORGE_UNSUPPORTED_FEATURE(3, USER_ERROR),
    DELTAFORGE_COMMIT_OUTCOME_UNKNOWN(4, EXTERNAL),
    DELTAFORGE_SPILL_FAILED(5, INSUFFICIENT_RESOURCES);

    // Clear of the ranges that Trino's own connectors use

    private static final int FIRST_CODE = 0x0DF0_0000;

    private final ErrorCode errorCode;

    DeltaforgeErrorCode(int code, ErrorType type)
    {
        errorCode = new ErrorCode(FIRST_CODE + code, name(), type);
    }

    @Override
    public ErrorCode toErrorCode()
    {
        return errorCode;
    }
}
