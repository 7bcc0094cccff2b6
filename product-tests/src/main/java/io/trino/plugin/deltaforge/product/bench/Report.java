package io.trino.plugin.deltaforge.product.bench;

import java.text.DecimalFormat;
import java.util.Optional;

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

    record Target(double limit, boolean isMinimum)
    {
        static final Target NONE = atLeast(0);

        static Target atLeast(double ratio)
        {
            return new Target(ratio, true);
        }

        static Target atMost(double factor)
        {
            return new Target(factor, false);
        }

        boolean isMet(double value)
        {
            return isMinimum ? value >= limit : value <= limit;
        }

        String text()
        {
            return equals(NONE) ? "" : "%s %sx".formatted(isMinimum ? "≥" : "≤", new DecimalFormat("0.##").format(limit));
        }

        String judge(double value)
        {
            return equals(NONE) ? "" : text() + (isMet(value) ? ", met" : ", **missed**");
        }
    }

    private final String title;
    private final Chart chart;

    Report(String title, String method, String peer, Chart chart)
    {
        this.title = title;
        this.chart = chart;
        printHeading(title, method);
        print("Work", "deltaforge", peer, "Ratio", "Target");
        print("---", "---:", "---:", "---:", "---");
    }

    static void printHeading(String title, String method)
    {
        IO.println("%n### %s%n%n%s%n".formatted(title, method));
    }

    /**
     * The target is for the ratio.
     */
    void compare(String work, Unit unit, double ours, Optional<Double> peer, Target target)
    {
        row(work, unit, ours, peer, peer.map(value -> target.judge(value / ours)).orElse(target.text()));
        peer.filter(_ -> !target.equals(Target.NONE)).ifPresent(value -> chart.add(title, work, value / ours, target));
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

    static void print(String... cells)
    {
        IO.println("| " + String.join(" | ", cells) + " |");
    }
}
