package io.trino.plugin.deltaforge.log.action;

import com.fasterxml.jackson.annotation.JsonSetter;

import java.util.OptionalLong;

import static com.fasterxml.jackson.annotation.Nulls.FAIL;
import static java.util.Objects.requireNonNull;

/**
 * How far a streaming writer has come.
 */
public record ApplicationTransaction(String appId, @JsonSetter(nulls = FAIL) long version, OptionalLong lastUpdated)
        implements Action
{
    public ApplicationTransaction
    {
        requireNonNull(appId, "appId is null");
    }
}
