package io.trino.plugin.deltaforge.log;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInputFile;
import io.trino.plugin.deltaforge.log.LogCache.Key;
import io.trino.plugin.deltaforge.log.LogCache.Retained;
import io.trino.plugin.deltaforge.log.action.Action;
import io.trino.plugin.deltaforge.log.action.ActionJson;
import io.trino.plugin.deltaforge.log.action.ActionKind;
import io.trino.plugin.deltaforge.parquet.ParquetFiles;
import io.trino.plugin.deltaforge.parquet.ReadRequest;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;

import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_INVALID_LOG;
import static java.lang.Math.min;

/**
 * One caller's access to the files of one table's log.
 */
record LogStorage(TrinoFileSystem fileSystem, Location table, ParquetFiles parquet, LogCache cache, Workers workers, CommitCounters counters, int defaultCheckpointInterval)
{
    static final String LOG_DIRECTORY = "_delta_log";
    static final String SIDECAR_DIRECTORY = "_sidecars";

    private static final int MAX_CACHED_COMMIT = 1024 * 1024;
    // A commit starts with a time, a transaction id or a file's unique name. Sizes and times of files are too coarse.
    private static final int STAMPED_BYTES = 16 * 1024;

    static String versionName(long version)
    {
        return Strings.padStart(Long.toString(version), 20, '0');
    }

    Location directory()
    {
        return table.appendPath(LOG_DIRECTORY);
    }

    Location hintLocation()
    {
        return directory().appendPath("_last_checkpoint");
    }

    Location commitLocation(long version)
    {
        return directory().appendPath(versionName(version) + ".json");
    }

    /**
     * Costs one request, and reading the actions of a small commit afterwards costs none.
     */
    Optional<LogFile> findCommit(long version)
    {
        Location location = commitLocation(version);
        return readStart(location, MAX_CACHED_COMMIT).map(bytes -> {
            LogFile file = new LogFile(location, bytes.length, stamp(bytes));
            if (bytes.length < MAX_CACHED_COMMIT) {
                cache.put(new Key<>(Content.class, file), new Content(bytes));
            }
            return file;
        });
    }

    LogFile commit(long version)
    {
        return findCommit(version).orElseThrow(() -> invalidLog("version %s is missing. Restore %s from a backup".formatted(version, commitLocation(version)), null));
    }

    boolean isUnchanged(LogFile commit)
    {
        return readStart(commit.location(), STAMPED_BYTES).filter(bytes -> stamp(bytes) == commit.stamp()).isPresent();
    }

    /**
     * A checkpoint may be written again, with its rows in another order.
     */
    boolean isAsListed(LogFile file)
    {
        try {
            TrinoInputFile current = fileSystem.newInputFile(file.location());
            return current.length() == file.length() && current.lastModified().toEpochMilli() == file.stamp();
        }
        catch (FileNotFoundException _) {
            return false;
        }
        catch (IOException e) {
            throw readFailure(file.location(), e);
        }
    }

    boolean exists(Location location)
    {
        try {
            return fileSystem.newInputFile(location).exists();
        }
        catch (IOException e) {
            throw readFailure(location, e);
        }
    }

    long modificationTime(Location location)
    {
        try {
            return fileSystem.newInputFile(location).lastModified().toEpochMilli();
        }
        catch (IOException e) {
            throw readFailure(location, e);
        }
    }

    Optional<byte[]> readStart(Location location, int length)
    {
        try (InputStream input = fileSystem.newInputFile(location).newStream()) {
            return Optional.of(input.readNBytes(length));
        }
        catch (FileNotFoundException _) {
            return Optional.empty();
        }
        catch (IOException e) {
            throw readFailure(location, e);
        }
    }

    List<Action> actions(LogFile file, Set<ActionKind> kinds)
    {
        List<Action> actions = new ArrayList<>();
        readActions(file, kinds, actions::add);
        return actions;
    }

    void readActions(LogFile file, Set<ActionKind> kinds, Consumer<Action> consumer)
    {
        try {
            if (!file.isJson()) {
                List<ActionKind> channels = List.copyOf(kinds);
                readPages(file, CheckpointColumns.request(channels), page -> {
                    try {
                        CheckpointColumns.toActions(channels, page, consumer);
                    }
                    catch (JsonProcessingException e) {
                        throw damaged(file, e);
                    }
                });
                return;
            }
            Optional<Content> content = cache.find(new Key<>(Content.class, file));
            try (InputStream input = content.isPresent() ? new ByteArrayInputStream(content.get().bytes()) : fileSystem.newInputFile(file.location()).newStream()) {
                ActionJson.read(input, kinds, consumer);
            }
        }
        catch (JsonProcessingException e) {
            throw damaged(file, e);
        }
        catch (IOException e) {
            throw readFailure(file.location(), e);
        }
    }

    void readPages(LogFile file, ReadRequest request, Consumer<SourcePage> consumer)
    {
        try (ConnectorPageSource source = parquet.open(fileSystem.newInputFile(file.location(), file.length()), request)) {
            while (!source.isFinished()) {
                SourcePage page = source.getNextSourcePage();
                if (page != null) {
                    consumer.accept(page);
                }
            }
        }
        catch (IOException e) {
            throw readFailure(file.location(), e);
        }
    }

    TrinoException invalidLog(String problem, Throwable cause)
    {
        return new TrinoException(DELTAFORGE_INVALID_LOG, "The log of table %s is invalid: %s".formatted(table, problem), cause);
    }

    TrinoException damaged(LogFile file, String problem, Throwable cause)
    {
        return invalidLog("%s is damaged (%s). Restore it from a backup.".formatted(file.location().fileName(), problem), cause);
    }

    private TrinoException damaged(LogFile file, JsonProcessingException cause)
    {
        String problem = switch (cause) {
            case InvalidNullException missing -> "an action has no " + missing.getPropertyName();
            case ValueInstantiationException invalid when invalid.getCause() != null && invalid.getCause().getMessage() != null -> invalid.getCause().getMessage();
            default -> cause.getOriginalMessage();
        };
        return damaged(file, problem, cause);
    }

    TrinoException replacedWhileRead()
    {
        return new TrinoException(DELTAFORGE_INVALID_LOG, "The log of table %s was replaced while it was read. Run the query again.".formatted(table));
    }

    static TrinoException readFailure(Location location, IOException cause)
    {
        return new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot read %s: %s".formatted(location, cause), cause);
    }

    private static long stamp(byte[] start)
    {
        return Hashing.farmHashFingerprint64().hashBytes(start, 0, min(start.length, STAMPED_BYTES)).asLong();
    }

    private record Content(byte[] bytes)
            implements Retained
    {
        @Override
        public long retainedBytes()
        {
            return bytes.length;
        }
    }
}
