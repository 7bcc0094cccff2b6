package io.trino.plugin.deltaforge.product.bench;

import java.util.Optional;
import java.util.function.DoublePredicate;

/**
 * A Markdown table, printed row by row. For every figure less is better, and the ratio is the peer's over ours.
 */
final class Report
{
    enum Unit
    {
        SECONDS,
        BYTES,
        COUNT,
        FACTOR;

        String format(double value)
        {
            return switch (this) {
                case SECONDS -> (value < 1 ? "%.3f s" : "%.1f s").formatted(value);
                case BYTES -> "%,.1f MB".formatted(value / (1 << 20));
                case COUNT -> "%,.0f".formatted(value);
                case FACTOR -> "%.2fx".formatted(value);
            };
        }
    }

    record Target(String text, DoublePredicate isMet)
    {
        static final Target NONE = new Target("", _ -> true);

        static Target atLeast(double ratio)
        {
            return new Target("≥ %sx".formatted(ratio), value -> value >= ratio);
        }

        static Target atMost(double factor)
        {
            return new Target("≤ %sx".formatted(factor), value -> value <= factor);
        }

        String judge(double value)
        {
            return text.isEmpty() ? "" : text + (isMet.test(value) ? ", met" : ", **missed**");
        }
    }

    Report(String title, String method, String peer)
    {
        IO.println("%n### %s%n%n%s%n".formatted(title, method));
        print("Work", "deltaforge", peer, "Ratio", "Target");
        print("---", "---:", "---:", "---:", "---");
    }

    /**
     * The target is for the ratio.
     */
    void compare(String work, Unit unit, double ours, Optional<Double> peer, Target target)
    {
        row(work, unit, ours, peer, peer.map(value -> target.judge(value / ours)).orElse(target.text()));
    }

    /**
     * The target is for our figure.
     */
    void bound(String work, Unit unit, double ours, Optional<Double> peer, Target target)
    {
        row(work, unit, ours, peer, target.judge(ours));
    }

    void note(String work, Unit unit, double ours)
    {
        row(work, unit, ours, Optional.empty(), "");
    }

    private void row(String work, Unit unit, double ours, Optional<Double> peer, String verdict)
    {
        print(work, unit.format(ours), peer.map(unit::format).orElse(""), peer.map(value -> Unit.FACTOR.format(value / ours)).orElse(""), verdict);
    }

    private void print(String... cells)
    {
        IO.println("| " + String.join(" | ", cells) + " |");
    }
}
