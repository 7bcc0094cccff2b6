package io.trino.plugin.deltaforge.log.action;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.airlift.json.JsonMapperProvider;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Actions as the lines of a commit. Unknown actions and fields are ignored, as the protocol asks.
 */
public final class ActionJson
{
    private static final JsonMapper MAPPER = new JsonMapperProvider().get().rebuild()
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private ActionJson() {}

    /**
     * Actions of other kinds are passed over without being built.
     */
    public static void read(InputStream input, Set<ActionKind> kinds, Consumer<Action> consumer)
            throws IOException
    {
        try (JsonParser parser = MAPPER.createParser(input)) {
            while (parser.nextToken() != null) {
                if (parser.currentToken() != JsonToken.START_OBJECT) {
                    throw new JsonParseException(parser, "Expected an action");
                }
                for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                    Optional<ActionKind> kind = ActionKind.named(name).filter(kinds::contains);
                    if (parser.nextToken() != JsonToken.VALUE_NULL && kind.isPresent()) {
                        consumer.accept(MAPPER.readValue(parser, kind.get().actionClass()));
                    }
                    else {
                        parser.skipChildren();
                    }
                }
            }
        }
    }

    public static byte[] write(List<Action> actions)
    {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = MAPPER.createGenerator(bytes)) {
            json.setRootValueSeparator(null);
            for (Action action : actions) {
                json.writeStartObject();
                json.writePOJOField(ActionKind.of(action).logName(), action);
                json.writeEndObject();
                json.writeRaw('\n');
            }
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static JsonNode toTree(Object value)
    {
        return MAPPER.valueToTree(value);
    }

    public static Action fromTree(ActionKind kind, JsonNode tree)
            throws JsonProcessingException
    {
        return MAPPER.treeToValue(tree, kind.actionClass());
    }

    public static JsonNode parseTree(String text)
            throws JsonProcessingException
    {
        return MAPPER.readTree(text);
    }
}
