package io.trino.plugin.deltaforge.optimize;

import com.google.common.collect.ImmutableList;
import io.airlift.units.DataSize;
import io.trino.spi.TrinoException;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.OptionalLong;

import static io.trino.plugin.deltaforge.optimize.OptimizeOptions.MODE;
import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;

/**
 * The arguments that every way of asking for an optimize, or for its plan, has in common.
 */
public record OptimizeOptions(boolean full, OptionalLong maxRewriteSize, OptionalLong fileSizeThreshold, List<String> zorderBy)
{
    public static final String MODE = "mode";
    public static final String MAX_REWRITE_SIZE = "max_rewrite_size";
    public static final String FILE_SIZE_THRESHOLD = "file_size_threshold";
    public static final String ZORDER_BY = "zorder_by";
    public static final Type NAMES = new ArrayType(VARCHAR);
    public static final OptimizeOptions DEFAULTS = parse(null, null, null, null);

    public OptimizeOptions
    {
        zorderBy = ImmutableList.copyOf(zorderBy);
    }

    /**
     * Each argument is null if the user left it out.
     */
    public static OptimizeOptions parse(String mode, String maxRewriteSize, String fileSizeThreshold, List<?> zorderBy)
    {
        return new OptimizeOptions(
                isFull(mode),
                size(MAX_REWRITE_SIZE, maxRewriteSize),
                size(FILE_SIZE_THRESHOLD, fileSizeThreshold),
                zorderBy == null ? ImmutableList.of() : zorderBy.stream().map(OptimizeOptions::name).toList());
    }

    private static boolean isFull(String mode)
    {
        return mode != null && switch (mode.toLowerCase(ENGLISH)) {
            case "incremental" -> false;
            case "full" -> true;
            default -> throw new TrinoException(INVALID_PROCEDURE_ARGUMENT, "Invalid %s '%s'. Use 'incremental' or 'full'.".formatted(MODE, mode));
        };
    }

    private static OptionalLong size(String argument, String text)
    {
        if (text == null) {
            return OptionalLong.empty();
        }
        try {
            return OptionalLong.of(DataSize.valueOf(text).toBytes());
        }
        catch (IllegalArgumentException e) {
            throw new TrinoException(INVALID_PROCEDURE_ARGUMENT, "Invalid %s '%s'. Give a size such as '64MB' or '50GB'; the units are B, kB, MB, GB, TB and PB.".formatted(argument, text), e);
        }
    }

    private static String name(Object element)
    {
        if (element instanceof String name) {
            return name;
        }
        throw new TrinoException(INVALID_PROCEDURE_ARGUMENT, "Invalid %s: it holds a NULL. Give only column names.".formatted(ZORDER_BY));
    }
}
