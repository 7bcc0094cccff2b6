package io.trino.plugin.deltaforge.log;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.log.LogCache.Retained;
import io.trino.plugin.deltaforge.log.action.Action;
import io.trino.plugin.deltaforge.log.action.ActionKind;
import io.trino.plugin.deltaforge.log.table.TableDefinition;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

import static io.trino.plugin.deltaforge.log.action.ActionKind.DOMAIN;
import static io.trino.plugin.deltaforge.log.action.ActionKind.METADATA;
import static io.trino.plugin.deltaforge.log.action.ActionKind.PROTOCOL;
import static io.trino.plugin.deltaforge.log.action.ActionKind.TRANSACTION;

/**
 * A version of a table as all users share it: a checkpoint, the commits after it, and what they define.
 */
final class TableState
        implements Retained
{
    private static final Set<ActionKind> TABLE_ACTIONS = EnumSet.of(PROTOCOL, METADATA, DOMAIN, TRANSACTION);

    private final long version;
    private final long listedVersion;
    private final List<LogFile> checkpointFiles;
    private final List<LogFile> commits;
    private final Optional<LogFile> lastCommit;
    private final TableActions actions;
    private final TableDefinition definition;

    // Those of an earlier version, until someone asks for the files of this one
    private volatile LiveFiles files;

    private TableState(long version, long listedVersion, List<LogFile> checkpointFiles, List<LogFile> commits, Optional<LogFile> lastCommit, TableActions actions, TableDefinition definition, LiveFiles files)
    {
        this.version = version;
        this.listedVersion = listedVersion;
        this.checkpointFiles = checkpointFiles;
        this.commits = commits;
        this.lastCommit = lastCommit;
        this.actions = actions;
        this.definition = definition;
        this.files = files;
    }

    static TableState of(LogStorage storage, long version, Checkpoint.Content checkpoint, List<LogFile> commits)
    {
        TableActions actions = checkpoint.table().apply(read(storage, commits));
        Optional<LogFile> lastCommit = commits.isEmpty() ? storage.findCommit(version) : Optional.of(commits.getLast());
        return new TableState(version, version, checkpoint.files(), commits, lastCommit, actions, actions.toDefinition(storage), LiveFiles.of(checkpoint.segments()));
    }

    TableState advance(LogStorage storage, List<LogFile> newer)
    {
        TableActions newActions = actions.apply(read(storage, newer));
        return new TableState(
                version + newer.size(),
                listedVersion,
                checkpointFiles,
                ImmutableList.<LogFile>builder().addAll(commits).addAll(newer).build(),
                Optional.of(newer.getLast()),
                newActions,
                newActions.defines(definition) ? definition : newActions.toDefinition(storage),
                files);
    }

    long version()
    {
        return version;
    }

    /**
     * The version that was latest when the log was last searched for a checkpoint.
     */
    long listedVersion()
    {
        return listedVersion;
    }

    List<LogFile> checkpointFiles()
    {
        return checkpointFiles;
    }

    List<LogFile> commits()
    {
        return commits;
    }

    Optional<LogFile> lastCommit()
    {
        return lastCommit;
    }

    TableActions actions()
    {
        return actions;
    }

    TableDefinition definition()
    {
        return definition;
    }

    /**
     * Logs are cleaned up oldest first, so this file stands for all that the columns are loaded from.
     */
    LogFile oldestFile()
    {
        return checkpointFiles.isEmpty() ? commits.getFirst() : checkpointFiles.getFirst();
    }

    /**
     * The version of the oldest file.
     */
    long firstVersion()
    {
        return checkpointFiles.isEmpty() ? 0 : version - commits.size();
    }

    synchronized LiveFiles files(LogStorage storage)
    {
        LiveFiles current = files.advance(storage, commits);
        files = current;
        return current;
    }

    @Override
    public long retainedBytes()
    {
        // A bit for each file of the checkpoint, which takes at least a few bytes there
        return actions.retainedBytes() + 400L * commits.size() + checkpointFiles.stream().mapToLong(file -> 400 + file.length() / 100).sum();
    }

    private static List<Action> read(LogStorage storage, List<LogFile> commits)
    {
        return storage.workers().map(commits, commit -> storage.actions(commit, TABLE_ACTIONS)).flatMap(List::stream).toList();
    }
}
