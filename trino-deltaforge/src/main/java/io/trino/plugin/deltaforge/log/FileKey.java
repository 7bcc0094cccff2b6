package io.trino.plugin.deltaforge.log;

import io.trino.plugin.deltaforge.log.action.Action;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.action.DeletionVectorDescriptor;
import io.trino.plugin.deltaforge.log.action.LogPaths;
import io.trino.plugin.deltaforge.log.action.RemoveFile;

import java.util.Optional;

/**
 * What adds and removes are matched by. The path alone is not enough: a commit that deletes rows removes and adds one path.
 */
record FileKey(String path, String deletionVector)
{
    static FileKey of(Action action)
    {
        return switch (action) {
            case AddFile add -> of(add.path(), add.deletionVector());
            case RemoveFile remove -> of(remove.path(), remove.deletionVector());
            default -> throw new IllegalArgumentException("Not an action on a data file: " + action);
        };
    }

    static FileKey of(String path, Optional<DeletionVectorDescriptor> deletionVector)
    {
        return new FileKey(LogPaths.canonical(path), deletionVector.map(DeletionVectorDescriptor::uniqueId).orElse(""));
    }
}
