package io.trino.plugin.deltaforge.faults;

import io.trino.client.ErrorInfo;
import io.trino.client.FailureException;
import io.trino.spi.ErrorCode;
import io.trino.spi.ErrorType;
import io.trino.testing.QueryFailedException;

import static io.trino.util.Failures.toFailure;

final class Failures
{
    private Failures() {}

    static ErrorCode code(QueryFailedException failure)
    {
        if (failure.getCause() instanceof FailureException remote) {
            ErrorInfo error = remote.getFailureInfo().getErrorInfo();
            return new ErrorCode(error.getCode(), error.getName(), ErrorType.valueOf(error.getType()));
        }
        return toFailure(failure.getCause()).errorCode();
    }
}
