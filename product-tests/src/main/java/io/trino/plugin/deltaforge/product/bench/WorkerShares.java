package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.bench.Inputs.Input;
import io.trino.plugin.deltaforge.product.bench.Layouts.Statement;
import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.TrinoSession;

import java.io.IOException;
import java.util.List;

import static io.trino.plugin.deltaforge.product.bench.Report.Unit.BYTES;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.COUNT;

final class WorkerShares
        implements Section
{
    @Override
    public void run(Workbench bench)
            throws IOException
    {
        Report report = bench.report("How workers share an optimize", "Lineitem by two keys into 8 MB files. The workers share this machine's cores, so only counts are given.", "");
        Input input = Inputs.lineitem(bench).withKeys(2);
        for (int workers : List.of(1, 2, 4)) {
            Table table = bench.copy(input.table());
            try (LocalTrino server = bench.startServer("workers", "2g", workers);
                    TrinoSession session = server.connect()) {
                Layouts.clusterBy(Layouts.withFileSize(session, input.fileSize() / 4), table, input.keys());
                session.query(Statement.EXECUTE.sql(table));
                List<String> shares = session.query(
                        """
                        SELECT max(rows_read), min(rows_read), max(written), min(written), sum(received)
                        FROM (
                            SELECT sum(if(physical_input_bytes > 0, processed_input_rows)) rows_read, sum(physical_written_bytes) written, sum(internal_network_input_bytes) received
                            FROM system.runtime.tasks WHERE query_id = '%s' AND node_id LIKE 'worker%%' GROUP BY node_id)
                        """.formatted(session.lastQuery().id())).values().getFirst();
                List<String> labels = List.of("most rows read by one", "fewest rows read by one", "most written by one", "least written by one", "exchanged");
                for (int share = 0; share < labels.size(); share++) {
                    report.note("%s worker%s: %s".formatted(workers, workers == 1 ? "" : "s", labels.get(share)), share < 2 ? COUNT : BYTES, Double.parseDouble(shares.get(share)));
                }
            }
            bench.assertSameRows(table, input.table());
        }
    }
}
