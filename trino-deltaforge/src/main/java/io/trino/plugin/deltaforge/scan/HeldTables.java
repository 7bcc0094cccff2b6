package io.trino.plugin.deltaforge.scan;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.trino.filesystem.Location;
import io.trino.plugin.deltaforge.expression.TableRules;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.Turn;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static java.util.Objects.requireNonNull;

/**
 * The tables that one transaction holds in the {@link Foreground}. The engine looks a table up before it says what for,
 * so each is held until the plan shows that the statement only reads it or appends to it.
 */
public final class HeldTables
{
    private final Foreground foreground;
    @GuardedBy("this")
    private final Map<Location, Turn> undecided = new HashMap<>();
    @GuardedBy("this")
    private final List<Turn> untilTheEnd = new ArrayList<>();
    @GuardedBy("this")
    private boolean mayWrite;

    HeldTables(Foreground foreground)
    {
        this.foreground = requireNonNull(foreground, "foreground is null");
    }

    /**
     * For a transaction of one statement. The engine lets no other write, and a client may leave one open for hours.
     */
    public synchronized void begin()
    {
        mayWrite = true;
        untilTheEnd.add(foreground.statement());
    }

    synchronized void hold(Location table)
    {
        if (mayWrite) {
            undecided.computeIfAbsent(table, foreground::hold);
        }
    }

    /**
     * The statement would fail if a rewrite or a change of keys were committed before it.
     */
    public synchronized void keep(Snapshot table)
    {
        Optional.ofNullable(undecided.remove(table.location())).ifPresent(untilTheEnd::add);
    }

    /**
     * An append commits after anything that the background does, unless it has to record identity values in the table's definition.
     */
    public synchronized void beginAppend(Snapshot table)
    {
        if (table.definition().schema().fields().stream().anyMatch(TableRules::isComputed)) {
            keep(table);
        }
        releaseOthers();
    }

    public synchronized void releaseOthers()
    {
        undecided.values().forEach(Turn::close);
        undecided.clear();
    }

    public synchronized void end()
    {
        mayWrite = false;
        releaseOthers();
        untilTheEnd.forEach(Turn::close);
    }
}
