package io.trino.plugin.deltaforge.expression;

import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.plugin.deltaforge.expression.Casts.cast;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BOOLEAN;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.STRING;

/**
 * {@code LIKE} and {@code RLIKE}. Spark's patterns are Java's, which can backtrack without end and cannot be interrupted.
 */
final class Patterns
{
    // About a second of matching, and more for long values
    private static final long STEPS = 100_000_000;
    private static final long STEPS_PER_CHARACTER = 100;

    private Patterns() {}

    static Term like(Term value, String pattern)
    {
        // What follows a % can take its first match and keep it
        StringBuilder regex = new StringBuilder("(?s)\\A(?>");
        int[] characters = pattern.codePoints().toArray();
        for (int index = 0; index < characters.length; index++) {
            int character = characters[index];
            if (character == '\\') {
                index++;
                checkArgument(index < characters.length && "_%\\".indexOf(characters[index]) >= 0, "the pattern '%s' has a stray backslash", pattern);
            }
            regex.append(switch (character) {
                case '%' -> ")(?>.*?";
                case '_' -> ".";
                default -> Pattern.quote(Character.toString(characters[index]));
            });
        }
        return matches(value, regex + "\\z)");
    }

    static Term matches(Term value, String regex)
    {
        Pattern pattern = Pattern.compile(regex);
        return cast(value, STRING).map(String.class, BOOLEAN, text -> {
            try {
                return pattern.matcher(new MeteredText(text)).find();
            }
            catch (StackOverflowError _) {
                throw new IllegalArgumentException("the value is too long for the pattern");
            }
        });
    }

    private static final class MeteredText
            implements CharSequence
    {
        private final String text;
        private long stepsLeft;

        MeteredText(String text)
        {
            this.text = text;
            stepsLeft = STEPS + STEPS_PER_CHARACTER * text.length();
        }

        @Override
        public char charAt(int index)
        {
            stepsLeft--;
            checkArgument(stepsLeft > 0, "matching the pattern takes too many steps");
            return text.charAt(index);
        }

        @Override
        public int length()
        {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end)
        {
            return text.subSequence(start, end);
        }

        @Override
        public String toString()
        {
            return text;
        }
    }
}
