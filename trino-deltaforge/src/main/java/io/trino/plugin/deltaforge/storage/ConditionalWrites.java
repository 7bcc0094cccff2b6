package io.trino.plugin.deltaforge.storage;

import io.airlift.log.Logger;
import io.trino.filesystem.FileMayHaveAlreadyExistedException;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import static com.google.common.base.Strings.nullToEmpty;
import static com.google.common.base.Throwables.getRootCause;
import static java.util.UUID.randomUUID;

/**
 * A commit is safe only if the store refuses to create a file that exists. Some S3-compatible stores accept
 * that condition and ignore it, so each bucket is tried once before this node writes to it.
 */
final class ConditionalWrites
{
    private static final Logger log = Logger.get(ConditionalWrites.class);

    private final Set<String> provenBuckets = ConcurrentHashMap.newKeySet();

    /**
     * @param file about to be written; the trial runs beside it, where the user has rights
     */
    void check(TrinoFileSystem fileSystem, Location file)
            throws WriteRefusedException
    {
        String location = file.toString();
        String bucket = location.substring(0, location.length() - file.path().length());
        if (provenBuckets.contains(bucket)) {
            return;
        }
        Location trial = file.sibling(".%s.tmp".formatted(randomUUID()));
        boolean honoured;
        try {
            honoured = refusesSecondCreate(fileSystem, trial);
        }
        catch (IOException | RuntimeException e) {
            throw new WriteRefusedException("a trial write to %s failed: %s".formatted(trial.parentDirectory(), nullToEmpty(getRootCause(e).getMessage())), e);
        }
        finally {
            delete(fileSystem, trial);
        }
        if (!honoured) {
            throw new WriteRefusedException("%s ignores conditional writes (If-None-Match), so one commit could replace another unnoticed. Its tables can only be read until the store is upgraded".formatted(bucket), null);
        }
        provenBuckets.add(bucket);
    }

    private static boolean refusesSecondCreate(TrinoFileSystem fileSystem, Location trial)
            throws IOException
    {
        fileSystem.newOutputFile(trial).createOrOverwrite(new byte[] {1});
        try {
            fileSystem.newOutputFile(trial).createExclusive(new byte[] {2});
            return false;
        }
        catch (FileAlreadyExistsException | FileMayHaveAlreadyExistedException _) {
            return true;
        }
    }

    private static void delete(TrinoFileSystem fileSystem, Location trial)
    {
        try {
            fileSystem.deleteFile(trial);
        }
        catch (IOException | RuntimeException e) {
            log.warn("Cannot delete the trial file %s: %s", trial, e.getMessage());
        }
    }
}
