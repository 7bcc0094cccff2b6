package io.trino.plugin.deltaforge.product;

import com.google.common.collect.ImmutableMap;
import io.trino.plugin.deltaforge.product.local.Rows;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static java.lang.Math.toIntExact;

/**
 * What a table should hold, at every version. A row maps slots to values: a column keeps its slot when renamed, and no other gets it.
 * Slot 0 is the column {@code id}, which is unique and never changes.
 */
final class Model
{
    static final int ID = 0;

    private final Map<Integer, String> columns = new TreeMap<>();
    private final Map<Long, Map<Integer, String>> rows = new TreeMap<>();
    private final Map<Long, Long> writtenIn = new HashMap<>();
    private final List<Rows> versions = new ArrayList<>();
    private final List<Change> changes = new ArrayList<>();
    private int nextSlot;

    private record Change(long version, String type, Map<Integer, String> row) {}

    int addColumn(String name)
    {
        columns.put(nextSlot, name);
        return nextSlot++;
    }

    void renameColumn(int slot, String name)
    {
        columns.put(slot, name);
    }

    void dropColumn(int slot)
    {
        columns.remove(slot);
    }

    Map<Integer, String> columns()
    {
        return ImmutableMap.copyOf(columns);
    }

    List<Map<Integer, String>> matching(Predicate<Map<Integer, String>> filter)
    {
        return rows.values().stream().filter(filter).toList();
    }

    /**
     * @param row lacks the slots that are null
     */
    void insert(Map<Integer, String> row)
    {
        rows.put(id(row), row);
        writtenIn.put(id(row), nextVersion());
        changes.add(new Change(nextVersion(), "insert", row));
    }

    void delete(Map<Integer, String> row)
    {
        rows.remove(id(row));
        changes.add(new Change(nextVersion(), "delete", row));
    }

    /**
     * @param value can be null
     */
    void update(Map<Integer, String> row, int slot, String value)
    {
        Map<Integer, String> updated = new HashMap<>(row);
        updated.compute(slot, (_, _) -> value);
        rows.put(id(row), updated);
        writtenIn.put(id(row), nextVersion());
        changes.add(new Change(nextVersion(), "update_preimage", row));
        changes.add(new Change(nextVersion(), "update_postimage", updated));
    }

    /**
     * Ends a step. Its changes belong to the first version that it made.
     */
    void reach(long version)
    {
        while (nextVersion() <= version) {
            versions.add(rows());
        }
    }

    long nextVersion()
    {
        return versions.size();
    }

    Rows rows()
    {
        return new Rows(List.copyOf(columns.values()), rows.values().stream().map(row -> values(row).toList()).toList());
    }

    Rows rowsAt(long version)
    {
        return versions.get(toIntExact(version));
    }

    /**
     * Each id, with the version that last wrote its row.
     */
    Rows rowVersions()
    {
        return new Rows(List.of("id", "version"), rows.keySet().stream().map(id -> List.of(id.toString(), writtenIn.get(id).toString())).toList());
    }

    /**
     * In the columns of now, then the type and the version of the change.
     */
    Rows changesFrom(long version)
    {
        return new Rows(
                Stream.concat(columns.values().stream(), Stream.of("_change_type", "_commit_version")).toList(),
                changes.stream()
                        .filter(change -> change.version() >= version)
                        .map(change -> Stream.concat(values(change.row()), Stream.of(change.type(), Long.toString(change.version()))).toList())
                        .toList());
    }

    static long id(Map<Integer, String> row)
    {
        return Long.parseLong(row.get(ID));
    }

    private Stream<String> values(Map<Integer, String> row)
    {
        return columns.keySet().stream().map(row::get);
    }
}
