package io.trino.plugin.deltaforge.product.bench;

import com.google.common.io.Resources;
import io.trino.plugin.deltaforge.product.bench.Report.Target;
import io.trino.plugin.deltaforge.product.local.Rows;
import io.trino.plugin.deltaforge.product.local.TrinoSession;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchColumnType;
import io.trino.tpch.TpchTable;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

import static io.trino.plugin.deltaforge.product.bench.Report.Unit.SECONDS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

final class TpchQueries
        implements Section
{
    @Override
    public void run(Workbench bench)
            throws IOException
    {
        Report report = bench.report("TPC-H", "Both read the same unclustered tables (scale factor 1 at scale 1), which the peer wrote. Each has its own counts of distinct values.", "Trino's own connector");
        double scale = bench.options().scale;
        List<Table> tables = new ArrayList<>();
        for (TpchTable<?> table : TpchTable.getTables()) {
            String columns = table.getColumns().stream().map(TpchQueries::projection).collect(joining(", "));
            String query = "SELECT %s FROM %s.%s".formatted(columns, Inputs.tpchSchema(scale), table.getTableName());
            Table generated = Inputs.generate(bench, "tpch_%s_%s".formatted(table.getTableName(), scale), "", query);
            tables.add(bench.copy(generated, table.getTableName()));
        }
        TrinoSession session = bench.ours();
        Optional<TrinoSession> stock = bench.peer(() -> bench.stock(tables.toArray(Table[]::new)));
        String use = "USE lake." + tables.getFirst().schema();
        session.query(use);
        tables.forEach(table -> session.query("ANALYZE " + table));
        stock.ifPresent(peer -> peer.query(use));

        double ourTotal = 0;
        double peerTotal = 0;
        for (int number = 1; number <= 22; number++) {
            String query = query(number);
            Timed ours = rounded(bench.time(session, query));
            Optional<Double> peer = ours.against(bench.peer(() -> rounded(bench.time(stock.orElseThrow(), query))));
            report.compare("Q" + number, SECONDS, ours.seconds(), peer, Target.NONE);
            ourTotal += ours.seconds();
            peerTotal += peer.orElse(0.0);
        }
        report.compare("All 22", SECONDS, ourTotal, stock.isPresent() ? Optional.of(peerTotal) : Optional.empty(), Target.atLeast(1));
    }

    // The two releases of Trino give a quotient different numbers of digits
    private static Timed rounded(Timed timed)
    {
        UnaryOperator<String> round = value -> value != null && value.matches("-?\\d+\\.\\d+") ? new BigDecimal(value).setScale(2, RoundingMode.HALF_UP).toPlainString() : value;
        List<List<String>> values = timed.rows().values().stream().map(row -> row.stream().map(round).toList()).toList();
        return new Timed(new Rows(timed.rows().columns(), values), timed.seconds());
    }

    /**
     * Decimals, as in the specification. Sums of doubles would differ from run to run.
     */
    private static String projection(TpchColumn<?> column)
    {
        String value = column.getType().getBase() == TpchColumnType.Base.DOUBLE ? "CAST(%s AS decimal(12, 2))" : "%s";
        return value.formatted(column.getSimplifiedColumnName()) + " " + column.getColumnName();
    }

    private static String query(int number)
            throws IOException
    {
        return Resources.toString(Resources.getResource("io/trino/tpch/queries/q%s.sql".formatted(number)), UTF_8)
                .replaceFirst("(?s)CREATE OR REPLACE VIEW revenue AS(.*?);", "WITH revenue AS ($1)")
                .replace(";", "");
    }
}
