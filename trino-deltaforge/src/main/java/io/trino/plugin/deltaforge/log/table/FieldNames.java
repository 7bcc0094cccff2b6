package io.trino.plugin.deltaforge.log.table;

import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.FieldPath;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static java.util.stream.Collectors.joining;

/**
 * A column or struct field as text, such as {@code address.zip}. A part with odd characters goes in backticks or double quotes.
 */
public final class FieldNames
{
    private static final Pattern PART = Pattern.compile("\\G\\s*+(?:`((?:[^`]|``)++)`|\"((?:[^\"]|\"\")++)\"|([^.`\"]++))\\s*+(\\.|\\z)");
    private static final Pattern LIST_ITEM = Pattern.compile("(?:`[^`]*+`|[^,`])++");
    private static final Pattern PLAIN = Pattern.compile("[a-zA-Z_][a-zA-Z0-9_]*");

    private FieldNames() {}

    /**
     * Matches in any letter case. Text that names no nested field may still be the whole name of a column.
     */
    public static Optional<FieldPath> resolve(DeltaStruct schema, String text)
    {
        return schema.resolve(split(text)).or(() -> schema.field(text).map(FieldPath::of));
    }

    /**
     * The text that users see, in lower case like all of Trino's names. It resolves to the same field.
     */
    public static String format(FieldPath path)
    {
        return DeltaStruct.fold(sparkName(path));
    }

    /**
     * The spelling that Spark parses in table properties and shows in a table's history.
     */
    public static String sparkName(FieldPath path)
    {
        return path.names().stream()
                .map(name -> PLAIN.matcher(name).matches() ? name : "`" + name.replace("`", "``") + "`")
                .collect(joining("."));
    }

    static List<String> splitList(String text)
    {
        return LIST_ITEM.matcher(text).results().map(MatchResult::group).map(String::strip).toList();
    }

    private static List<String> split(String text)
    {
        List<String> names = new ArrayList<>();
        Matcher part = PART.matcher(text);
        while (part.find()) {
            if (part.group(1) != null) {
                names.add(part.group(1).replace("``", "`"));
            }
            else {
                names.add(part.group(2) != null ? part.group(2).replace("\"\"", "\"") : part.group(3).trim());
            }
            if (part.group(4).isEmpty()) {
                return names;
            }
        }
        return List.of();
    }
}
