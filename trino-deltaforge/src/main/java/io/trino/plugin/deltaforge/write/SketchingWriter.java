package io.trino.plugin.deltaforge.write;

import com.google.common.collect.Maps;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.parquet.Pages;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.statistics.Sketch;
import io.trino.plugin.deltaforge.statistics.SketchBuilder;
import io.trino.spi.Page;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

import static java.util.Objects.requireNonNullElseGet;

/**
 * Sketches the columns of the rows that another writer writes. The engine could do that, but on one thread for each sink.
 */
final class SketchingWriter
        implements RowWriter
{
    private final RowWriter writer;
    private final List<DeltaField> columns;
    private final Set<String> sketched;
    // Tasks go on with the sketches of earlier ones, since adding to a full sketch seldom changes it and costs far less
    private final Queue<Map<String, SketchBuilder>> idle = new ConcurrentLinkedQueue<>();
    private final OrderedTasks<Map<String, SketchBuilder>> sketching;
    private final Map<String, SketchBuilder> totals = new HashMap<>();

    SketchingWriter(RowWriter writer, WriteTarget target, WriterPool pool)
    {
        this.writer = writer;
        columns = target.definition().schema().fields();
        sketched = target.sketchedColumns();
        sketching = pool.tasks(idle::add);
    }

    @Override
    public void append(List<Page> pages)
    {
        sketching.submit(() -> sketch(pages));
        writer.append(pages);
    }

    @Override
    public List<AddFile> finish()
    {
        sketching.drain();
        idle.forEach(part -> part.forEach((name, sketch) -> totals.merge(name, sketch, SketchBuilder::merge)));
        return writer.finish();
    }

    @Override
    public Map<String, Sketch> sketches()
    {
        return Maps.transformValues(totals, SketchBuilder::build);
    }

    @Override
    public void abort()
    {
        sketching.close();
        writer.abort();
    }

    @Override
    public long writtenBytes()
    {
        return writer.writtenBytes();
    }

    private Map<String, SketchBuilder> sketch(List<Page> pages)
    {
        Map<String, SketchBuilder> sketches = requireNonNullElseGet(idle.poll(), HashMap::new);
        for (int channel = 0; channel < columns.size(); channel++) {
            DeltaField column = columns.get(channel);
            if (sketched.contains(column.physicalName())) {
                sketches.computeIfAbsent(column.physicalName(), _ -> new SketchBuilder(column.type())).add(Pages.column(pages, channel));
            }
        }
        return sketches;
    }
}
