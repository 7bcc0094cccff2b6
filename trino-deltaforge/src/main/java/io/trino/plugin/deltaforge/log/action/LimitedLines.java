package io.trino.plugin.deltaforge.log.action;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.trino.plugin.deltaforge.schema.Limits;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * Stops feeding a parser whose current action has outgrown the {@link Limits}. It checks once for each buffer, and scans nothing.
 */
final class LimitedLines
        extends FilterInputStream
{
    // The parser reads ahead of the action that it is in
    private static final int READ_AHEAD = 64 * 1024;

    private JsonParser parser;
    private long firstToken;
    private long bytes;

    LimitedLines(InputStream input)
    {
        super(input);
    }

    void startLine(JsonParser reader)
    {
        parser = reader;
        firstToken = reader.currentTokenCount();
        bytes = 0;
    }

    @Override
    public int read(byte[] buffer, int offset, int length)
            throws IOException
    {
        if (bytes > Limits.LINE_BYTES + READ_AHEAD) {
            throw new StreamConstraintsException("a line is longer than the limit of %s MB".formatted(Limits.LINE_BYTES >> 20));
        }
        if (parser != null && parser.currentTokenCount() - firstToken > Limits.JSON_TOKENS) {
            throw new StreamConstraintsException("a line has more than the limit of %s JSON tokens".formatted(Limits.JSON_TOKENS));
        }
        int count = in.read(buffer, offset, length);
        bytes += Math.max(count, 0);
        return count;
    }
}
