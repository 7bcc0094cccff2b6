package io.trino.plugin.deltaforge.inspect;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.inspect.LayoutPlot.Rectangle;
import io.trino.plugin.deltaforge.inspect.LayoutPlot.Tick;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

import static com.google.common.xml.XmlEscapers.xmlContentEscaper;
import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

/**
 * Draws a {@link LayoutPlot}, with no script, style sheet or link.
 */
final class LayoutSvg
{
    private static final int WIDTH = 660;
    private static final int HEIGHT = 640;
    private static final int LEFT = 128;
    private static final int TOP = 56;
    private static final int SIDE = 480;
    private static final int BOTTOM = TOP + SIDE;
    // More outlines than this run together
    private static final int MAX_OUTLINES = 2000;
    private static final int GRID_SIDE = 60;
    private static final int NAME_LENGTH = 50;

    // One for each quarter of health, from the worst; they differ in lightness too, for readers who see few hues
    private static final List<String> COLORS = ImmutableList.of("#b2182b", "#ef8a3c", "#7fb8d8", "#2166ac");

    private final StringBuilder svg = new StringBuilder();

    private LayoutSvg() {}

    static String draw(String title, LayoutPlot plot)
    {
        LayoutSvg picture = new LayoutSvg();
        picture.text(LEFT, 22, "font-size='15' font-weight='bold'", LayoutPlot.shorten(title, NAME_LENGTH));
        picture.files(plot);
        picture.axes(plot);
        picture.legend(plot);
        return "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %s %s' font-family='sans-serif' font-size='12'>\n<rect width='100%%' height='100%%' fill='white'/>\n%s</svg>\n"
                .formatted(WIDTH, HEIGHT, picture.svg);
    }

    private void files(LayoutPlot plot)
    {
        boolean outlines = plot.files().size() <= MAX_OUTLINES;
        text(LEFT, 42, "", "%s, %s%s".formatted(
                count(plot.files().size()),
                outlines ? "each a box" : "as their mean health at each place",
                plot.filesOfNulls() == 0 ? "" : "; left out for a key that is always null: " + count(plot.filesOfNulls())));

        // The worst come first, so that their large boxes hide no others
        (outlines ? plot.files() : plot.squares(GRID_SIDE)).stream().collect(groupingBy(LayoutSvg::quarter, TreeMap::new, toList())).forEach((quarter, boxes) -> {
            svg.append((outlines ? "<g fill='%1$s' fill-opacity='0.2' stroke='%1$s'>\n" : "<g fill='%s' shape-rendering='crispEdges'>\n").formatted(COLORS.get(quarter)));
            for (Rectangle box : boxes) {
                svg.append("<path d='M%1$s %2$sH%3$sV%4$sH%1$sz'/>\n".formatted(x(box.left()), y(box.bottom()), x(box.right()), y(box.top())));
            }
            svg.append("</g>\n");
        });
    }

    private void axes(LayoutPlot plot)
    {
        line(LEFT - 4, TOP, LEFT - 4, BOTTOM);
        line(LEFT, BOTTOM + 4, LEFT + SIDE, BOTTOM + 4);
        for (Tick tick : plot.horizontal().ticks()) {
            line(x(tick.place()), BOTTOM + 4, x(tick.place()), BOTTOM + 9);
            text(x(tick.place()), BOTTOM + 22, "text-anchor='middle' font-size='11'", tick.label());
        }
        for (Tick tick : plot.vertical().ticks()) {
            line(LEFT - 9, y(tick.place()), LEFT - 4, y(tick.place()));
            text(LEFT - 12, y(tick.place()) + 4, "text-anchor='end' font-size='11'", tick.label());
        }
        text(x(0.5), BOTTOM + 44, "text-anchor='middle' font-weight='bold'", LayoutPlot.shorten(plot.horizontal().name(), NAME_LENGTH));
        text(-y(0.5), 16, "text-anchor='middle' font-weight='bold' transform='rotate(-90)'", LayoutPlot.shorten(plot.vertical().name(), NAME_LENGTH));
    }

    private void legend(LayoutPlot plot)
    {
        Map<Integer, Long> files = plot.files().stream().collect(groupingBy(LayoutSvg::quarter, counting()));
        int baseline = BOTTOM + 74;
        text(LEFT - 12, baseline, "text-anchor='end'", "Health");
        for (int quarter = 0; quarter < COLORS.size(); quarter++) {
            int left = LEFT + quarter * SIDE / COLORS.size();
            svg.append("<rect x='%s' y='%s' width='14' height='14' fill='%s'/>\n".formatted(left, baseline - 11, COLORS.get(quarter)));
            text(left + 20, baseline, "", "%s to %s%%".formatted(25 * quarter, 25 * (quarter + 1)));
            text(left + 20, baseline + 16, "fill='#555'", count(files.getOrDefault(quarter, 0L)));
        }
    }

    private void line(int fromX, int fromY, int toX, int toY)
    {
        svg.append("<line x1='%s' y1='%s' x2='%s' y2='%s' stroke='black'/>\n".formatted(fromX, fromY, toX, toY));
    }

    private void text(int x, int y, String attributes, String text)
    {
        svg.append("<text x='%s' y='%s' %s>%s</text>\n".formatted(x, y, attributes, xmlContentEscaper().escape(text)));
    }

    private static int quarter(Rectangle box)
    {
        return Math.clamp((long) (box.health() * COLORS.size()), 0, COLORS.size() - 1);
    }

    private static int x(double place)
    {
        return LEFT + (int) Math.round(place * SIDE);
    }

    private static int y(double place)
    {
        return BOTTOM - (int) Math.round(place * SIDE);
    }

    private static String count(long files)
    {
        return String.format(ENGLISH, files == 1 ? "%d file" : "%,d files", files);
    }
}
