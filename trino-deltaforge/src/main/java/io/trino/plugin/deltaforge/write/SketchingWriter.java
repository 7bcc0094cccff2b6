package io.trino.plugin.deltaforge.write;

import com.google.common.collect.ImmutableMap;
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
import java.util.Set;

/**
 * Sketches the columns of the rows that another writer writes. The engine could do that, but on one thread for each sink.
 */
final class SketchingWriter
        implements RowWriter
{
    private final RowWriter writer;
    private final List<DeltaField> columns;
    private final Set<String> sketched;
    private final Map<String, SketchBuilder> totals = new HashMap<>();
    private final OrderedTasks<Map<String, SketchBuilder>> sketching;

    SketchingWriter(RowWriter writer, WriteTarget target, WriterPool pool)
    {
        this.writer = writer;
        columns = target.definition().schema().fields();
        sketched = target.sketchedColumns();
        sketching = pool.tasks(batch -> batch.forEach((name, sketch) -> totals.merge(name, sketch, SketchBuilder::merge)));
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
        ImmutableMap.Builder<String, SketchBuilder> sketches = ImmutableMap.builder();
        for (int channel = 0; channel < columns.size(); channel++) {
            DeltaField column = columns.get(channel);
            if (sketched.contains(column.physicalName())) {
                sketches.put(column.physicalName(), new SketchBuilder(column.type()).add(Pages.column(pages, channel)));
            }
        }
        return sketches.buildOrThrow();
    }
}
