package io.trino.plugin.deltaforge.expression;

import com.google.common.collect.ImmutableList;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Locale.ENGLISH;

/**
 * A cursor over Spark SQL text. Any text can be split; what makes no sense is left for the reader to refuse.
 */
final class Tokens
{
    enum Kind
    {
        WORD("[A-Za-z_]\\w*+"),
        QUOTED("`(?:[^`]++|``)*+`"),
        STRING("'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\""),
        NUMBER("(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?+(?i:BD|[YSLFD])?+(?!\\w)"),
        // A quote that is never closed takes the rest, which is then searched only once
        SYMBOL("<=>|<=|>=|<>|!=|==|\\|\\||::|--|/\\*|\\d\\w*+|['\"`].*+|\\S");

        private final Pattern pattern;

        Kind(String pattern)
        {
            this.pattern = Pattern.compile(pattern, Pattern.DOTALL);
        }
    }

    private record Token(Kind kind, String text) {}

    private static final Token END = new Token(Kind.SYMBOL, "the end");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(u\\p{XDigit}{4}|U\\p{XDigit}{8}|[01][0-7]{2}|.)", Pattern.DOTALL);

    private final Map<Kind, Matcher> matchers = new EnumMap<>(Kind.class);
    private final int length;
    private int offset;
    private Token current;
    private Token following;

    Tokens(String text)
    {
        for (Kind kind : Kind.values()) {
            matchers.put(kind, kind.pattern.matcher(text));
        }
        length = text.length();
        current = scan();
        following = scan();
    }

    boolean atEnd()
    {
        return current.equals(END);
    }

    boolean at(Kind kind)
    {
        return current.kind() == kind;
    }

    boolean atName()
    {
        return at(Kind.WORD) || at(Kind.QUOTED);
    }

    boolean at(String text)
    {
        return current.text().equalsIgnoreCase(text);
    }

    boolean isFollowedBy(Kind kind)
    {
        return following.kind() == kind;
    }

    boolean accept(String text)
    {
        return acceptAny(text).isPresent();
    }

    Optional<String> acceptAny(String... texts)
    {
        for (String text : texts) {
            if (at(text)) {
                take();
                return Optional.of(text);
            }
        }
        return Optional.empty();
    }

    void expect(String text)
    {
        require(accept(text));
    }

    void require(boolean understood)
    {
        checkArgument(understood, "the syntax at %s is not supported", current.text());
    }

    String take()
    {
        require(!atEnd());
        String text = current.text();
        current = following;
        following = scan();
        return text;
    }

    String keyword()
    {
        require(at(Kind.WORD));
        return take().toLowerCase(ENGLISH);
    }

    int integer()
    {
        require(at(Kind.NUMBER));
        return Integer.parseInt(take());
    }

    String name()
    {
        require(atName());
        return at(Kind.WORD) ? take() : unquote(take()).replace("``", "`");
    }

    List<String> dottedName()
    {
        ImmutableList.Builder<String> names = ImmutableList.<String>builder().add(name());
        while (at(".") && (isFollowedBy(Kind.WORD) || isFollowedBy(Kind.QUOTED))) {
            take();
            names.add(name());
        }
        return names.build();
    }

    String string()
    {
        require(at(Kind.STRING));
        return ESCAPE.matcher(unquote(take())).replaceAll(escape -> Matcher.quoteReplacement(unescape(escape.group(1))));
    }

    private Token scan()
    {
        for (; offset < length; offset++) {
            for (Map.Entry<Kind, Matcher> kind : matchers.entrySet()) {
                Matcher matcher = kind.getValue().region(offset, length);
                if (matcher.lookingAt()) {
                    offset = matcher.end();
                    return new Token(kind.getKey(), matcher.group());
                }
            }
        }
        return END;
    }

    private static String unquote(String text)
    {
        return text.substring(1, text.length() - 1);
    }

    private static String unescape(String escape)
    {
        return switch (escape) {
            case "0" -> "\0";
            case "b" -> "\b";
            case "n" -> "\n";
            case "r" -> "\r";
            case "t" -> "\t";
            case "Z" -> "\u001A";
            // These stay escaped for LIKE
            case "%", "_" -> "\\" + escape;
            default -> switch (escape.length()) {
                case 3 -> Character.toString(Integer.parseInt(escape, 8));
                case 5, 9 -> Character.toString(Integer.parseInt(escape.substring(1), 16));
                default -> escape;
            };
        };
    }
}
