package io.trino.plugin.deltaforge.ddl;

import com.fasterxml.jackson.databind.json.JsonMapper;

/**
 * The parameters of an operation are text, so lists and maps among them are written as JSON.
 */
final class HistoryJson
{
    private static final JsonMapper MAPPER = new JsonMapper();

    private HistoryJson() {}

    static String of(Object listOrMap)
    {
        return MAPPER.valueToTree(listOrMap).toString();
    }
}
