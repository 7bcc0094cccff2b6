package io.trino.plugin.deltaforge.inspect;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import io.trino.plugin.deltaforge.clustering.Box;
import io.trino.plugin.deltaforge.clustering.Layout;
import io.trino.plugin.deltaforge.log.table.FieldNames;
import io.trino.plugin.deltaforge.optimize.TableLayout;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.schema.TrinoTypes;
import io.trino.plugin.deltaforge.statistics.ColumnBounds;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

import static java.util.Comparator.comparingDouble;

/**
 * The files of a table as rectangles in the unit square. An axis runs over the rows in the order of a key, so skewed keys fill it too.
 * With one key, each file has a stripe of its own.
 *
 * @param files without those in which a key is always null
 */
record LayoutPlot(Axis horizontal, Axis vertical, List<Rectangle> files, int filesOfNulls)
{
    private static final int TICKS = 5;
    private static final double TICK_TOLERANCE = 0.04;
    private static final int LABEL_LENGTH = 14;

    record Rectangle(double left, double right, double bottom, double top, double health) {}

    record Axis(String name, List<Tick> ticks) {}

    record Tick(double place, String label) {}

    static LayoutPlot of(TableLayout table, List<FieldPath> keys)
    {
        Layout layout = table.layout();
        int count = table.batches().stream().mapToInt(batch -> batch.positions().length).sum();
        int second = Math.min(1, keys.size() - 1);
        List<Rectangle> files = IntStream.range(0, count)
                .mapToObj(file -> {
                    Box box = layout.box(file);
                    return new Rectangle(box.lows()[0], box.highs()[0], box.lows()[second], box.highs()[second], layout.health(file));
                })
                .filter(file -> file.left() <= file.right() && file.bottom() <= file.top())
                .toList();
        Axis horizontal = axis(table, keys, 0);
        if (keys.size() == 1) {
            return new LayoutPlot(horizontal, new Axis("files, by least value", ImmutableList.of()), stacked(files), count - files.size());
        }
        return new LayoutPlot(horizontal, axis(table, keys, 1), files, count - files.size());
    }

    /**
     * For each square of a grid, the mean health of the files that lie over a point in it.
     */
    List<Rectangle> squares(int side)
    {
        // Each file changes only its corners, and sums over rows and columns then fill its inside
        double[][] depth = new double[side + 1][side + 1];
        double[][] health = new double[side + 1][side + 1];
        for (Rectangle file : files) {
            int left = Math.min(side - 1, (int) (file.left() * side));
            int right = Math.clamp((long) Math.ceil(file.right() * side), left + 1, side);
            int bottom = Math.min(side - 1, (int) (file.bottom() * side));
            int top = Math.clamp((long) Math.ceil(file.top() * side), bottom + 1, side);
            double cover = Math.max(1e-6, (file.right() - file.left()) * (file.top() - file.bottom()) * side * side / (right - left) / (top - bottom));
            markCorners(depth, left, right, bottom, top, cover);
            markCorners(health, left, right, bottom, top, cover * file.health());
        }
        fillInsides(depth);
        fillInsides(health);

        ImmutableList.Builder<Rectangle> squares = ImmutableList.builder();
        for (int x = 0; x < side; x++) {
            for (int y = 0; y < side; y++) {
                // Less than any file covers, and more than rounding leaves in an empty square
                if (depth[x][y] > 1e-7) {
                    squares.add(new Rectangle((double) x / side, (x + 1.0) / side, (double) y / side, (y + 1.0) / side, health[x][y] / depth[x][y]));
                }
            }
        }
        return squares.build();
    }

    private static void markCorners(double[][] grid, int left, int right, int bottom, int top, double amount)
    {
        grid[left][bottom] += amount;
        grid[left][top] -= amount;
        grid[right][bottom] -= amount;
        grid[right][top] += amount;
    }

    private static void fillInsides(double[][] grid)
    {
        for (int x = 0; x < grid.length; x++) {
            double column = 0;
            for (int y = 0; y < grid.length; y++) {
                column += grid[x][y];
                grid[x][y] = column + (x == 0 ? 0 : grid[x - 1][y]);
            }
        }
    }

    private static List<Rectangle> stacked(List<Rectangle> files)
    {
        return Streams.mapWithIndex(
                        files.stream().sorted(comparingDouble(Rectangle::left)),
                        (file, index) -> new Rectangle(file.left(), file.right(), (double) index / files.size(), (index + 1.0) / files.size(), file.health()))
                .toList();
    }

    // The log knows values only at the edges of files, so a tick goes to the edge nearest to its place
    private static Axis axis(TableLayout table, List<FieldPath> keys, int key)
    {
        Type type = TrinoTypes.storedType(keys.get(key).type());
        Map<Integer, Tick> ticks = new TreeMap<>();
        for (TableLayout.Files files : table.batches()) {
            ColumnBounds bounds = files.batch().bounds(keys.get(key));
            Block minimums = bounds.minimums();
            Block maximums = bounds.maximums();
            for (int i = 0; i < files.positions().length; i++) {
                int position = files.positions()[i];
                if (!minimums.isNull(position) && !maximums.isNull(position)) {
                    Box box = table.layout().box(files.firstNumber() + i);
                    offer(ticks, box.lows()[key], type, minimums, position);
                    offer(ticks, box.highs()[key], type, maximums, position);
                }
            }
        }
        return new Axis(FieldNames.format(keys.get(key)), shortened(ImmutableList.copyOf(ticks.values())));
    }

    private static void offer(Map<Integer, Tick> ticks, double place, Type type, Block values, int position)
    {
        int tick = (int) Math.round(place * (TICKS - 1));
        double wanted = (double) tick / (TICKS - 1);
        double nearest = ticks.containsKey(tick) ? Math.abs(ticks.get(tick).place() - wanted) : TICK_TOLERANCE;
        if (Math.abs(place - wanted) < nearest) {
            // The maximum of a string that may have been cut ends in a byte that is no text
            ticks.put(tick, new Tick(place, CharMatcher.is('\uFFFD').trimTrailingFrom(type.getObjectValue(values, position).toString())));
        }
    }

    // Long labels lose first the start that they all share, and then their ends
    private static List<Tick> shortened(List<Tick> ticks)
    {
        int longest = ticks.stream().mapToInt(tick -> tick.label().length()).max().orElse(0);
        int shared = ticks.stream().map(Tick::label).reduce(Strings::commonPrefix).orElse("").length();
        return ticks.stream()
                .map(tick -> new Tick(tick.place(), shorten(longest > LABEL_LENGTH && shared > LABEL_LENGTH / 2 && shared < longest ? "…" + tick.label().substring(shared) : tick.label(), LABEL_LENGTH)))
                .toList();
    }

    static String shorten(String text, int length)
    {
        return text.codePointCount(0, text.length()) <= length ? text : text.substring(0, text.offsetByCodePoints(0, length - 1)) + "…";
    }
}
