package io.trino.plugin.deltaforge.log;

import io.trino.filesystem.Location;
import io.trino.plugin.deltaforge.log.LogCache.Key;
import io.trino.plugin.deltaforge.log.LogCache.Retained;
import io.trino.plugin.deltaforge.log.action.Action;
import io.trino.plugin.deltaforge.log.action.ActionKind;
import io.trino.plugin.deltaforge.log.action.LogPaths;
import io.trino.plugin.deltaforge.log.action.Sidecar;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.spi.TrinoException;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

import static io.trino.plugin.deltaforge.log.action.ActionKind.DOMAIN;
import static io.trino.plugin.deltaforge.log.action.ActionKind.METADATA;
import static io.trino.plugin.deltaforge.log.action.ActionKind.PROTOCOL;
import static io.trino.plugin.deltaforge.log.action.ActionKind.SIDECAR;
import static io.trino.plugin.deltaforge.log.action.ActionKind.TRANSACTION;

/**
 * A complete checkpoint of any form. Any part, whatever its name, may point to sidecars.
 */
record Checkpoint(long version, List<LogFile> parts)
{
    /**
     * Reads all but the file actions.
     */
    Content read(LogStorage storage)
    {
        return storage.cache().get(new Key<>(Content.class, this), () -> {
            EnumSet<ActionKind> kinds = EnumSet.of(PROTOCOL, METADATA, DOMAIN, TRANSACTION, SIDECAR);
            List<Action> actions = storage.workers().map(parts, part -> storage.actions(part, kinds)).flatMap(List::stream).toList();
            Location directory = storage.directory().appendPath(LogStorage.SIDECAR_DIRECTORY);
            Stream<LogFile> sidecars = actions.stream()
                    .filter(Sidecar.class::isInstance)
                    .map(Sidecar.class::cast)
                    .map(sidecar -> new LogFile(LogPaths.resolve(directory, sidecar.path()), sidecar.sizeInBytes(), sidecar.modificationTime()));
            List<LogFile> files = Stream.concat(parts.stream(), sidecars).toList();
            TableActions table = TableActions.NONE.apply(actions);
            Optional<DeltaStruct> schema = schema(storage, table);
            return new Content(table, files, files.stream().flatMap(file -> segments(file, schema)).toList());
        });
    }

    private static Stream<Segment> segments(LogFile file, Optional<DeltaStruct> schema)
    {
        return file.isJson() ? Stream.of(new JsonSegment(file)) : ParquetSegment.split(file, schema);
    }

    private static Optional<DeltaStruct> schema(LogStorage storage, TableActions table)
    {
        try {
            return Optional.of(table.toDefinition(storage).dataColumns());
        }
        catch (TrinoException _) {
            // A later commit may drop what cannot be read here. Only the typed statistics need this schema.
            return Optional.empty();
        }
    }

    /**
     * @param files the parts and their sidecars
     */
    record Content(TableActions table, List<LogFile> files, List<Segment> segments)
            implements Retained
    {
        @Override
        public long retainedBytes()
        {
            return table.retainedBytes() + segments.size() * 400L;
        }
    }
}
