package io.trino.plugin.deltaforge.statistics;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;

import java.io.IOException;
import java.io.StringWriter;
import java.util.Optional;

import static io.trino.plugin.deltaforge.statistics.StatisticsLayout.NULL_COUNT;
import static io.trino.plugin.deltaforge.statistics.StatisticsLayout.RECORD_COUNT;
import static io.trino.plugin.deltaforge.statistics.StatisticsLayout.TIGHT_BOUNDS;

/**
 * The statistics of a file that loses rows to a deletion vector. Its bounds then only enclose the live rows.
 */
public final class LooseStatistics
{
    private static final JsonMapper MAPPER = new JsonMapper(JsonValues.JSON.copy());

    private LooseStatistics() {}

    /**
     * @param rowCount all rows of the data file, which the log must state once there is a deletion vector
     * @param deletedRows the rows that were deleted already when the statistics were written
     */
    public static String loosen(Optional<String> statistics, long rowCount, long deletedRows)
    {
        try {
            return rewrite(statistics.orElse("{}"), rowCount, deletedRows);
        }
        catch (IOException _) {
            return loosen(Optional.empty(), rowCount, deletedRows);
        }
    }

    private static String rewrite(String statistics, long rowCount, long deletedRows)
            throws IOException
    {
        JsonNode tree = MAPPER.readTree(statistics);
        // A tight count of all live rows says "only nulls", which a loose count says by naming all rows
        long onlyNulls = tree.path(TIGHT_BOUNDS).booleanValue() ? rowCount - deletedRows : rowCount;
        StringWriter text = new StringWriter();
        try (JsonParser parser = MAPPER.createParser(statistics); JsonGenerator json = MAPPER.createGenerator(text)) {
            json.writeStartObject();
            json.writeNumberField(RECORD_COUNT, rowCount);
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                if (name.equals(RECORD_COUNT) || name.equals(TIGHT_BOUNDS)) {
                    parser.skipChildren();
                    continue;
                }
                json.writeFieldName(name);
                copy(parser, json, name.equals(NULL_COUNT) ? Long.toString(onlyNulls) : "", Long.toString(rowCount));
            }
            json.writeBooleanField(TIGHT_BOUNDS, false);
            json.writeEndObject();
        }
        return text.toString();
    }

    /**
     * Copies one value. Numbers keep their text, since a double would lose digits.
     */
    private static void copy(JsonParser parser, JsonGenerator json, String number, String replacement)
            throws IOException
    {
        int depth = 0;
        for (JsonToken token = parser.currentToken(); ; token = parser.nextToken()) {
            if (token.isNumeric()) {
                json.writeNumber(parser.getText().equals(number) ? replacement : parser.getText());
            }
            else {
                json.copyCurrentEvent(parser);
            }
            depth += (token.isStructStart() ? 1 : 0) - (token.isStructEnd() ? 1 : 0);
            if (depth == 0) {
                return;
            }
        }
    }
}
