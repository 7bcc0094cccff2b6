package io.trino.plugin.deltaforge.schema;

import com.fasterxml.jackson.core.StreamReadConstraints;
import io.trino.spi.TrinoException;

import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_UNSUPPORTED_FEATURE;

/**
 * The sizes past which a table is neither read nor written. Each is well above what real tables have, and keeps a damaged
 * log from exhausting the stack or the heap.
 */
public final class Limits
{
    public static final int TYPE_DEPTH = 100;
    public static final int FIELDS = 100_000;
    public static final int LINE_BYTES = 64 * 1024 * 1024;
    public static final int JSON_DEPTH = 1000;
    // A token takes as little as one byte of text, and as much as fifty in a tree
    public static final int JSON_TOKENS = 5_000_000;
    // Parsing a number takes time that grows with the square of its digits
    public static final int NUMBER_LENGTH = 1000;
    public static final int EXPRESSION_LENGTH = 1_000_000;
    // A file is cut into ranges before it is opened
    private static final long FILE_BYTES = 1L << 43;

    private Limits() {}

    public static StreamReadConstraints.Builder json()
    {
        return StreamReadConstraints.builder()
                .maxNestingDepth(JSON_DEPTH)
                .maxNumberLength(NUMBER_LENGTH)
                .maxNameLength(Integer.MAX_VALUE)
                .maxStringLength(Integer.MAX_VALUE);
    }

    public static boolean isFileSize(long bytes)
    {
        return bytes >= 0 && bytes <= FILE_BYTES;
    }

    static void check(DeltaStruct schema)
    {
        long fields = schema.fields().stream().mapToLong(column -> 1 + countFields(column, column.type(), 0)).sum();
        if (fields > FIELDS) {
            throw new TrinoException(DELTAFORGE_UNSUPPORTED_FEATURE, "The table has %s columns and struct fields, and the limit is %s. Put some of them in a map or in another table.".formatted(fields, FIELDS));
        }
    }

    private static long countFields(DeltaField column, DeltaType type, int depth)
    {
        if (depth > TYPE_DEPTH) {
            throw new TrinoException(DELTAFORGE_UNSUPPORTED_FEATURE, "The type of column %s nests more than %s rows, arrays and maps. Flatten it, or store it as json.".formatted(column.name(), TYPE_DEPTH));
        }
        return switch (type) {
            case DeltaStruct struct -> struct.fields().stream().mapToLong(field -> 1 + countFields(column, field.type(), depth + 1)).sum();
            case DeltaArray array -> countFields(column, array.elementType(), depth + 1);
            case DeltaMap map -> countFields(column, map.keyType(), depth + 1) + countFields(column, map.valueType(), depth + 1);
            case DeltaPrimitive _, DeltaDecimal _ -> 0;
        };
    }
}
