package io.trino.plugin.deltaforge.ddl;

import com.google.common.collect.ImmutableMap;
import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.trino.plugin.deltaforge.log.Operation;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.Transaction;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.table.WriteKind;
import io.trino.plugin.deltaforge.scan.ScanHandle;
import io.trino.plugin.deltaforge.write.Fragments;
import io.trino.plugin.deltaforge.write.WriteTarget;
import io.trino.plugin.deltaforge.write.Writes;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;

import java.util.Collection;
import java.util.List;
import java.util.Map;

import static java.util.Objects.requireNonNull;

/**
 * INSERT. One instance serves one transaction.
 */
public final class Insert
{
    private final Writes writes;

    private volatile Snapshot snapshot;

    @Inject
    Insert(Writes writes)
    {
        this.writes = requireNonNull(writes, "writes is null");
    }

    public WriteTarget begin(ConnectorSession session, Snapshot table)
    {
        table.definition().checkWritable(WriteKind.APPEND);
        snapshot = table;
        return writes.target(session, table.location(), table.definition());
    }

    /**
     * @param sources the tables of this catalog that the statement read
     */
    public void finish(ConnectorSession session, List<ConnectorTableHandle> sources, Collection<Slice> fragments)
    {
        List<AddFile> files = Fragments.decode(fragments);
        if (files.isEmpty()) {
            return;
        }
        Transaction transaction = snapshot.newTransaction(WriteKind.APPEND);
        if (sources.stream().anyMatch(source -> source instanceof ScanHandle scan && scan.location().equals(snapshot.location().toString()))) {
            transaction.readWholeTable();
        }
        transaction.add(files).useIdentityValues(Fragments.identityValuesUsed(fragments));
        writes.commit(session, snapshot.location(), transaction, new Operation("WRITE", ImmutableMap.of("mode", "Append"), metrics(files)), AddFile.locations(snapshot.location(), files));
    }

    static Map<String, Long> metrics(List<AddFile> files)
    {
        return ImmutableMap.of(
                "numFiles", (long) files.size(),
                "numOutputRows", files.stream().mapToLong(file -> file.recordCount().orElseThrow()).sum(),
                "numOutputBytes", files.stream().mapToLong(AddFile::size).sum());
    }
}
