package io.trino.plugin.deltaforge.product.local;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * What a finished query cost, from Trino's REST API.
 */
public record QueryInfo(JsonNode json)
{
    public String id()
    {
        return json.required("queryId").asText();
    }

    public String errorType()
    {
        return json.required("errorType").asText();
    }

    /**
     * The rows that the connector read from files, before the engine's filter.
     */
    public long rowsDecoded()
    {
        return json.requiredAt("/queryStats/physicalInputPositions").asLong();
    }

    /**
     * The files that our connector could not skip.
     */
    public long filesSelected()
    {
        return json.requiredAt("/queryStats/operatorSummaries").valueStream()
                .mapToLong(operator -> operator.at("/connectorMetrics/filesSelected/total").asLong())
                .sum();
    }
}
