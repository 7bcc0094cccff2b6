package io.trino.plugin.deltaforge.faults;

import com.google.common.base.Splitter;
import io.trino.spi.TrinoException;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

import static io.trino.spi.ErrorType.INTERNAL_ERROR;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Feeds a parser valid texts with a few random edits. The system property {@code deltaforge.damages} scales the number of rounds.
 */
public final class Fuzzer
{
    public static final int DAMAGES = Integer.getInteger("deltaforge.damages", 20);
    public static final int ROUNDS = 50 * DAMAGES;

    private static final Pattern WORD = Pattern.compile("[\\w.]++|.", Pattern.DOTALL);
    private static final List<String> ODD_WORDS = Splitter.on('|').splitToList(
            "| |\n|\0|\"|'|`|\\|,|.|:|-|+|%|(|)|[|]|{|}|[]|{}|null|true|0|-1|0.5|1e400|1e-999999999|2147483648|9223372036854775807|-9223372036854775808|NaN|İ|\uD83D|+100000|x");

    private Fuzzer() {}

    /**
     * Each text must be accepted, or refused with a Trino error that is not internal. Some must be accepted.
     */
    public static void run(List<String> seeds, Consumer<String> parser)
    {
        seeds.forEach(parser);
        List<String> known = seeds.stream().flatMap(seed -> words(seed).stream()).distinct().toList();
        Random random = new Random(1);
        Map<String, String> problems = new LinkedHashMap<>();
        int accepted = 0;
        for (int round = 0; round < ROUNDS; round++) {
            List<String> words = words(pick(seeds, random));
            do {
                edit(words, pick(random.nextBoolean() ? known : ODD_WORDS, random), random);
            }
            while (random.nextInt(3) == 0);
            String text = String.join("", words);
            try {
                parser.accept(text);
                accepted++;
            }
            catch (RuntimeException | AssertionError e) {
                if (!(e instanceof TrinoException refusal) || refusal.getErrorCode().getType() == INTERNAL_ERROR) {
                    problems.putIfAbsent(Arrays.stream(e.getStackTrace()).limit(4).toList().toString(), "%s from %s".formatted(e, text));
                }
            }
        }
        assertThat(problems).isEmpty();
        assertThat(accepted).isPositive();
    }

    private static void edit(List<String> words, String other, Random random)
    {
        int index = random.nextInt(words.size());
        switch (random.nextInt(10)) {
            case 0 -> words.subList(index + 1, words.size()).clear();
            case 1 -> words.add(index, other);
            case 2 -> words.set(index, words.get(index).repeat(2 + random.nextInt(40)));
            default -> {
                // Changed punctuation seldom gets past the syntax
                for (int tries = 0; tries < 4 && !words.get(index).matches("\\w.*"); tries++) {
                    index = random.nextInt(words.size());
                }
                words.set(index, other);
            }
        }
    }

    private static List<String> words(String text)
    {
        return new ArrayList<>(WORD.matcher(text).results().map(MatchResult::group).toList());
    }

    private static String pick(List<String> choices, Random random)
    {
        return choices.get(random.nextInt(choices.size()));
    }
}
