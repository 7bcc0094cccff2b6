package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.local.Rows;
import io.trino.plugin.deltaforge.product.local.TrinoSession;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

import static java.util.stream.Collectors.joining;

/**
 * Filters on a table, in which {@code {column}} stands for a value that the table has.
 *
 * @param earlier what users asked before they went over to these filters
 */
record Workload(String name, List<Filters> filters, List<Filters> earlier)
{
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}");
    // Trino limits the stages of a query
    private static final int SCANS_PER_QUERY = 30;

    /**
     * @param byValue whether each distinct value is as likely as any other; otherwise each row is
     */
    record Filters(int count, String condition, boolean byValue)
    {
        List<String> draw(TrinoSession session, Table table)
        {
            List<String> columns = PLACEHOLDER.matcher(condition).results().map(match -> match.group(1)).distinct().toList();
            String source = "SELECT %s FROM %s".formatted(byValue ? "DISTINCT " + String.join(", ", columns) : "*", table);
            Rows rows = session.query("SELECT %s FROM (%s) ORDER BY xxhash64(to_utf8(concat_ws(' ', '%s', %s))) LIMIT %s".formatted(
                    columns.stream().map("format('CAST(''%%s'' AS %%s)', CAST(%1$s AS varchar), typeof(%1$s)) %1$s"::formatted).collect(joining(", ")),
                    source,
                    condition.hashCode(),
                    session.query(source + " LIMIT 0").columns().stream().map("CAST(%s AS varchar)"::formatted).collect(joining(", ")),
                    count));
            return IntStream.range(0, count)
                    .mapToObj(index -> PLACEHOLDER.matcher(condition).replaceAll(match -> Matcher.quoteReplacement(rows.column(match.group(1)).get(index % rows.values().size()))))
                    .toList();
        }
    }

    static Workload of(String name, Filters... filters)
    {
        return new Workload(name, List.of(filters), List.of());
    }

    static Filters rows(int count, String condition)
    {
        return new Filters(count, condition, false);
    }

    static Filters values(int count, String condition)
    {
        return new Filters(count, condition, true);
    }

    Workload after(Filters... before)
    {
        return new Workload(name, filters, List.of(before));
    }

    static List<String> draw(List<Filters> filters, TrinoSession session, Table table)
    {
        return filters.stream().flatMap(part -> part.draw(session, table).stream()).toList();
    }

    /**
     * The rows that a scan with one of the conditions decodes, on average.
     */
    static double run(List<String> conditions, TrinoSession session, Table table)
    {
        double rows = 0;
        // Every query has some of each kind, so that none is more recent than another
        int queries = Math.ceilDiv(conditions.size(), SCANS_PER_QUERY);
        for (int query = 0; query < queries; query++) {
            session.query(IntStream.iterate(query, index -> index < conditions.size(), index -> index + queries)
                    .mapToObj(index -> "SELECT 1 FROM %s WHERE %s".formatted(table, conditions.get(index)))
                    .collect(joining(" UNION ALL ", "SELECT count(*) FROM (", ")")));
            rows += session.lastQuery().rowsDecoded();
        }
        return rows / conditions.size();
    }
}
