package io.trino.plugin.deltaforge.advice;

import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.optimize.FileSampler;
import io.trino.plugin.deltaforge.scan.FileSelector;
import io.trino.plugin.deltaforge.scan.RowFilter;
import io.trino.plugin.deltaforge.scan.SelectedFiles;
import io.trino.spi.connector.ConnectorSession;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

import static io.trino.plugin.deltaforge.optimize.TableLayout.estimateLiveRows;

/**
 * Finds what probes read of the table as it is. The log says which files they open, and the footers and page indexes of
 * a few of those say how much is skipped inside. No value is decoded.
 */
record CurrentReads(ConnectorSession session, TableSample sample, FileSampler sampler)
{
    private static final int PROBES = 128;
    private static final int FILES_PER_PROBE = 4;

    /**
     * @param tableShare the part of the table that the file stands for
     */
    private record Look(AddFile file, long rows, RowFilter filter, double tableShare) {}

    double readShare(List<Probe> probes)
    {
        int stride = Math.max(1, probes.size() / PROBES);
        SplittableRandom random = new SplittableRandom(0);
        List<List<Look>> byProbe = IntStream.iterate(stride / 2, index -> index < probes.size(), index -> index + stride)
                .mapToObj(index -> looks(probes.get(index).toFilter(sample.snapshot().definition()), random.nextDouble()))
                .toList();
        List<Look> looks = byProbe.stream().flatMap(List::stream).toList();
        return sampler.inParallel(sample.snapshot(), looks, look -> look.tableShare() * Math.min(1, (double) sampler.countRows(session, sample.snapshot(), look.file(), look.filter()) / look.rows()))
                .stream().mapToDouble(Double::doubleValue).sum() / byProbe.size();
    }

    // Files are picked at equal steps through the rows of all that the filter selects
    private List<Look> looks(RowFilter filter, double offset)
    {
        List<SelectedFiles> selected = sample.files().stream().map(new FileSelector(sample.snapshot(), filter)::select).toList();
        double step = selected.stream().mapToDouble(files -> Arrays.stream(files.positions()).mapToLong(position -> estimateLiveRows(files.batch(), position)).sum()).sum() / FILES_PER_PROBE;
        List<Look> looks = new ArrayList<>();
        long passed = 0;
        for (SelectedFiles files : selected) {
            for (int position : files.positions()) {
                long rows = estimateLiveRows(files.batch(), position);
                double picks = Math.floor((passed + rows) / step + offset) - Math.floor(passed / step + offset);
                if (picks > 0) {
                    looks.add(new Look(files.batch().file(position), rows, filter, picks * step / sample.tableRows()));
                }
                passed += rows;
            }
        }
        return looks;
    }
}
