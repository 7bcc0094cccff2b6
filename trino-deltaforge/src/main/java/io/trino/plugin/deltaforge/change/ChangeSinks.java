package io.trino.plugin.deltaforge.change;

import com.google.inject.Inject;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltaforge.write.Writes;
import io.trino.spi.connector.ConnectorMergeSink;
import io.trino.spi.connector.ConnectorPageSinkId;
import io.trino.spi.connector.ConnectorSession;

import java.util.Optional;

import static java.util.Objects.requireNonNull;

public final class ChangeSinks
{
    private final TrinoFileSystemFactory fileSystems;
    private final Writes writes;
    private final ChangedFiles files;

    @Inject
    ChangeSinks(TrinoFileSystemFactory fileSystems, Writes writes, ChangedFiles files)
    {
        this.fileSystems = requireNonNull(fileSystems, "fileSystems is null");
        this.writes = requireNonNull(writes, "writes is null");
        this.files = requireNonNull(files, "files is null");
    }

    public ConnectorMergeSink create(ConnectorSession session, ChangeHandle handle, ConnectorPageSinkId sinkId)
    {
        return new ChangeSink(() -> {
            Optional<FeedWriter> feed = Optional.of(handle).filter(ChangeHandle::writesChangeFiles).map(_ -> new FeedWriter(session, writes, handle.target()));
            RowRemoval removal = new RowRemoval(session, handle, fileSystems.create(session), writes, files);
            return new ChangeWriter(handle, () -> writes.newRows(session, handle.target(), sinkId), new RowOutput(session, writes, handle.target()), removal, feed);
        });
    }
}
