package io.trino.plugin.deltaforge.log.action;

import java.util.OptionalLong;

import static java.util.Objects.requireNonNull;

/**
 * How far a streaming writer has come.
 */
public record ApplicationTransaction(String appId, long version, OptionalLong lastUpdated)
        implements Action
{
    public ApplicationTransaction
    {
        requireNonNull(appId, "appId is null");
    }
}
