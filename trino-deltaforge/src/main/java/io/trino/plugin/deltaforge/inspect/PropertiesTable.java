package io.trino.plugin.deltaforge.inspect;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.action.Protocol;
import io.trino.plugin.deltaforge.procedure.TableRights;
import io.trino.spi.predicate.TupleDomain;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The table's configuration and, as in Spark, its protocol spelled as properties.
 */
record PropertiesTable(Snapshot snapshot)
        implements MetadataTable<Map.Entry<String, String>>
{
    @Override
    public List<Column<Map.Entry<String, String>>> columns()
    {
        return ImmutableList.of(Column.text("key", Map.Entry::getKey), Column.text("value", Map.Entry::getValue));
    }

    @Override
    public Iterator<Map.Entry<String, String>> rows(TableRights rights, TupleDomain<Integer> constraint)
    {
        Protocol protocol = snapshot.definition().protocol();
        Map<String, String> properties = new TreeMap<>(snapshot.definition().properties().values());
        properties.put("delta.minReaderVersion", Integer.toString(protocol.minReaderVersion()));
        properties.put("delta.minWriterVersion", Integer.toString(protocol.minWriterVersion()));
        protocol.writerFeatures().orElse(List.of()).forEach(feature -> properties.put("delta.feature." + feature, "supported"));
        return properties.entrySet().iterator();
    }
}
