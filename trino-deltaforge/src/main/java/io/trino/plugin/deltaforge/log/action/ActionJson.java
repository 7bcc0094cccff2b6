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
import io.trino.plugin.deltaforge.schema.Limits;
import io.trino.spi.TrinoException;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_UNSUPPORTED_FEATURE;

/**
 * Actions as the lines of a commit. Unknown actions and fields are ignored, as the protocol asks.
 */
public final class ActionJson
{
    private static final JsonMapper MAPPER = new JsonMapperProvider().get().rebuild()
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    static {
        // The provider lifts every limit. A limit on tokens is what makes a parser count them.
        MAPPER.getFactory().setStreamReadConstraints(Limits.json().maxTokenCount(Long.MAX_VALUE).build());
    }

    private ActionJson() {}

    /**
     * Actions of other kinds are passed over without being built.
     */
    public static void read(InputStream input, Set<ActionKind> kinds, Consumer<Action> consumer)
            throws IOException
    {
        LimitedLines lines = new LimitedLines(input);
        try (JsonParser parser = MAPPER.createParser(lines)) {
            // No writer commits nothing, but a crash can leave a file without its content
            if (parser.nextToken() == null) {
                throw new JsonParseException(parser, "it is empty; if its commit never took effect, write {} into it");
            }
            do {
                lines.startLine(parser);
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
            while (parser.nextToken() != null);
        }
    }

    public static byte[] write(List<Action> actions)
    {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = MAPPER.createGenerator(bytes)) {
            json.setRootValueSeparator(null);
            for (Action action : actions) {
                int start = bytes.size();
                json.writeStartObject();
                json.writePOJOField(ActionKind.of(action).logName(), action);
                json.writeEndObject();
                json.writeRaw('\n');
                json.flush();
                if (bytes.size() - start > Limits.LINE_BYTES) {
                    throw new TrinoException(DELTAFORGE_UNSUPPORTED_FEATURE, "Cannot commit: the %s action would take more than the %s MB that a line of the log may have. Use shorter comments, partition values or statistics."
                            .formatted(ActionKind.of(action).logName(), Limits.LINE_BYTES >> 20));
                }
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
}
