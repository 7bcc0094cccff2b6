package io.trino.plugin.deltaforge.product.bench;

import com.google.common.primitives.Ints;
import io.trino.plugin.deltaforge.product.bench.Report.Target;
import io.trino.plugin.deltaforge.product.bench.Report.Unit;

import java.util.ArrayList;
import java.util.List;

import static com.google.common.xml.XmlEscapers.xmlContentEscaper;

/**
 * Draws every ratio that has a target, as bars on a logarithmic scale.
 */
final class Chart
{
    private static final int WIDTH = 960;
    private static final int ROW_HEIGHT = 18;
    private static final int LABEL_WIDTH = 480;
    private static final int DECADE_WIDTH = 110;
    private static final List<Integer> TICKS = List.of(1, 10, 100, 1000);

    private final List<Bar> bars = new ArrayList<>();

    private record Bar(String section, String work, double ratio, Target target) {}

    void add(String section, String work, double ratio, Target target)
    {
        bars.add(new Bar(section, work, ratio, target));
    }

    String toSvg()
    {
        StringBuilder rows = new StringBuilder();
        String section = "";
        int y = 2 * ROW_HEIGHT;
        for (Bar bar : bars) {
            if (!bar.section().equals(section)) {
                section = bar.section();
                y += ROW_HEIGHT * 3 / 2;
                rows.append(text(8, y, "font-weight='bold'", section));
            }
            y += ROW_HEIGHT;
            rows.append(row(bar, y));
        }

        StringBuilder axis = new StringBuilder(text(8, ROW_HEIGHT, "", "How many times better than the peer. A black line is the target; an orange bar misses it."));
        for (int tick : TICKS) {
            axis.append("<path d='M%s %sV%s' stroke='#ccc'/>\n".formatted(x(tick), 5 * ROW_HEIGHT / 2, y + 8));
            axis.append(text(x(tick), 2 * ROW_HEIGHT, "text-anchor='middle'", tick + "x"));
        }
        return """
               <svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %s %s' font-family='sans-serif' font-size='12'>
               <rect width='100%%' height='100%%' fill='white'/>
               %s%s</svg>
               """.formatted(WIDTH, y + ROW_HEIGHT, axis, rows);
    }

    private static String row(Bar bar, int y)
    {
        int end = x(bar.ratio());
        int target = x(bar.target().limit());
        return text(16, y, "", bar.work())
                + "<path d='M%s %sH%s' stroke-width='12' stroke='%s'/>\n".formatted(x(1), y - 4, end, bar.target().isMet(bar.ratio()) ? "#2b7bba" : "#e6801a")
                + "<path d='M%s %sv16' stroke='black'/>\n".formatted(target, y - 12)
                + text(Ints.max(end, target, x(1)) + 6, y, "", Unit.FACTOR.format(bar.ratio()));
    }

    private static String text(int x, int y, String attributes, String text)
    {
        return "<text x='%s' y='%s' %s>%s</text>\n".formatted(x, y, attributes, xmlContentEscaper().escape(text));
    }

    private static int x(double ratio)
    {
        return LABEL_WIDTH + (int) (DECADE_WIDTH * Math.log10(Math.clamp(ratio, 0.3, 5000) / 0.3));
    }
}
