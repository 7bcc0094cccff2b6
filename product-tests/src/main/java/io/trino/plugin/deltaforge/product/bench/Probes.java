package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.local.Rows;
import io.trino.plugin.deltaforge.product.local.TrinoSession;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Point filters on one key at a time, each of which reads every column.
 */
record Probes(List<String> filters)
{
    /**
     * Means for one query.
     */
    record Cost(Timed timed, double rowsDecoded) {}

    /**
     * Takes the values from rows of the table, chosen by a hash so that every run has the same ones.
     */
    static Probes sample(TrinoSession session, Table table, List<String> keys)
    {
        List<String> filters = new ArrayList<>();
        for (String key : keys) {
            Rows values = session.query(
                    """
                    SELECT typeof(value) type, CAST(value AS varchar) text
                    FROM (SELECT DISTINCT "%s" value FROM %s)
                    ORDER BY xxhash64(to_utf8(CAST(value AS varchar))) LIMIT 5
                    """.formatted(key, table));
            values.values().forEach(row -> filters.add("%s = CAST('%s' AS %s)".formatted(key, row.get(1), row.get(0))));
        }
        return new Probes(filters);
    }

    /**
     * Runs once to warm up and to count, and then times.
     */
    Cost measure(Workbench bench, TrinoSession session, Table table)
            throws IOException
    {
        Cost first = run(session, table);
        double seconds = bench.median(() -> run(session, table).timed().seconds() * filters.size()) / filters.size();
        return new Cost(new Timed(first.timed().rows(), seconds), first.rowsDecoded());
    }

    Cost run(TrinoSession session, Table table)
    {
        List<List<String>> rows = new ArrayList<>();
        String columns = Workbench.columns(session, table);
        double seconds = 0;
        double rowsDecoded = 0;
        for (String filter : filters) {
            Timed timed = Timed.once(session, "SELECT count(*), checksum(ROW(%s)) FROM %s WHERE %s".formatted(columns, table, filter));
            rows.addAll(timed.rows().values());
            seconds += timed.seconds();
            rowsDecoded += session.lastQuery().rowsDecoded();
        }
        return new Cost(new Timed(new Rows(List.of("count", "checksum"), rows), seconds / filters.size()), rowsDecoded / filters.size());
    }
}
