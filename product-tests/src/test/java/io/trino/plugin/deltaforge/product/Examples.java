package io.trino.plugin.deltaforge.product;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * Finds the SQL in a Markdown page. A block that it cannot account for is an error, so that no example goes untested.
 */
final class Examples
{
    private static final Pattern FENCE = Pattern.compile("(?m)^[ >]*(?:```|~~~)");
    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```(\\w*)\\n(.*?)^ *```$");
    private static final Pattern STATEMENT = Pattern.compile("\\G((?:--.*+|'[^']*+'|\"[^\"]*+\"|[^;'\"])++);");
    private static final Pattern COMMENT = Pattern.compile("--.*");
    private static final Pattern CLI_STATEMENT = Pattern.compile("--execute \"([^\"]*)\"");

    private Examples() {}

    /**
     * The statements of each block that has any, in the order of the page.
     */
    static List<List<String>> read(Path page)
            throws IOException
    {
        return parse(Files.readString(page));
    }

    static List<List<String>> parse(String markdown)
    {
        List<MatchResult> blocks = BLOCK.matcher(markdown).results().toList();
        checkArgument(FENCE.matcher(markdown).results().count() == 2L * blocks.size(), "A code block is not closed, or is fenced in an unusual way");
        return blocks.stream()
                .map(block -> switch (block.group(1)) {
                    case "sql" -> statements(block.group(2));
                    case "sh" -> CLI_STATEMENT.matcher(block.group(2)).results().map(option -> option.group(1)).toList();
                    case "json", "properties", "text" -> List.<String>of();
                    default -> throw new IllegalArgumentException("Name the language of this block: sql, sh, json, properties or text\n" + block.group());
                })
                .filter(statements -> !statements.isEmpty())
                .toList();
    }

    private static List<String> statements(String block)
    {
        List<String> statements = new ArrayList<>();
        Matcher statement = STATEMENT.matcher(block);
        int end = 0;
        while (statement.find()) {
            statements.add(statement.group(1).strip());
            end = statement.end();
        }
        checkArgument(COMMENT.matcher(block.substring(end)).replaceAll("").isBlank(), "The CLI would wait for a semicolon after: %s", block.substring(end));
        return statements;
    }
}
