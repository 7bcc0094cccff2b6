package io.trino.plugin.deltaforge.log.action;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import io.trino.plugin.deltaforge.schema.Micros;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

/**
 * What a writer says about its commit. The protocol leaves the form free, so a field of an unexpected type counts as missing.
 */
public record CommitInfo(@JsonValue JsonNode json)
        implements Action
{
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public CommitInfo
    {
        json = json.deepCopy();
    }

    public OptionalLong inCommitTimestamp()
    {
        return number("inCommitTimestamp").stream().filter(Micros::fitsZoned).findFirst();
    }

    public OptionalLong readVersion()
    {
        return number("readVersion");
    }

    public Optional<Boolean> isBlindAppend()
    {
        return Optional.of(json.path("isBlindAppend")).filter(JsonNode::isBoolean).map(JsonNode::booleanValue);
    }

    public Optional<String> transactionId()
    {
        return text("txnId");
    }

    public Optional<String> operation()
    {
        return text("operation");
    }

    public Map<String, String> operationParameters()
    {
        return map("operationParameters");
    }

    public Map<String, String> operationMetrics()
    {
        return map("operationMetrics");
    }

    /**
     * A field such as {@code userName}, {@code clusterId}, {@code isolationLevel} or {@code engineInfo}.
     */
    public Optional<String> text(String name)
    {
        return Optional.ofNullable(json.path(name).textValue());
    }

    private OptionalLong number(String name)
    {
        return json.path(name).canConvertToLong() ? OptionalLong.of(json.get(name).longValue()) : OptionalLong.empty();
    }

    private Map<String, String> map(String name)
    {
        return json.path(name).propertyStream()
                .filter(entry -> !entry.getValue().isNull())
                .collect(toImmutableMap(Map.Entry::getKey, entry -> entry.getValue().isTextual() ? entry.getValue().textValue() : entry.getValue().toString()));
    }
}
