package io.trino.plugin.deltaforge.parquet;

import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TList;
import shaded.parquet.org.apache.thrift.protocol.TMap;
import shaded.parquet.org.apache.thrift.protocol.TStruct;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

import java.io.InputStream;

/**
 * Reads Parquet's metadata. The library's own reader allocates whatever a length asks for, and recurses as deep as the bytes lead it.
 */
final class BoundedThrift
        extends TCompactProtocol
{
    // The format's own structures nest about ten deep
    private static final int MAX_DEPTH = 64;

    private int depth;

    private BoundedThrift(InputStream input, long maxBytes)
            throws TException
    {
        // Each element of a list takes at least one byte
        super(new TIOStreamTransport(input), maxBytes, maxBytes);
    }

    /**
     * @param subject names the structure in an error
     */
    static <T extends TBase<?, ?>> T read(T structure, String subject, InputStream input, long maxBytes)
    {
        try {
            structure.read(new BoundedThrift(input, maxBytes));
            return structure;
        }
        catch (TException e) {
            // Thrift's message can print the structure, whose bounds are values that the user may have no right to
            throw new DamagedFileException("%s is malformed", subject);
        }
    }

    @Override
    public TStruct readStructBegin()
            throws TException
    {
        descend();
        return super.readStructBegin();
    }

    @Override
    public void readStructEnd()
            throws TException
    {
        depth--;
        super.readStructEnd();
    }

    // A set begins as a list does
    @Override
    public TList readListBegin()
            throws TException
    {
        descend();
        return super.readListBegin();
    }

    @Override
    public void readListEnd()
    {
        depth--;
    }

    @Override
    public void readSetEnd()
    {
        depth--;
    }

    @Override
    public TMap readMapBegin()
            throws TException
    {
        descend();
        return super.readMapBegin();
    }

    @Override
    public void readMapEnd()
    {
        depth--;
    }

    private void descend()
            throws TException
    {
        depth++;
        if (depth > MAX_DEPTH) {
            throw new TException("Nested too deep");
        }
    }
}
