package io.trino.plugin.deltaforge.log.action;

/**
 * One line of a commit, or one row of a checkpoint.
 */
public sealed interface Action
        permits AddFile,
                ApplicationTransaction,
                ChangeFile,
                CommitInfo,
                DomainMetadata,
                Metadata,
                Protocol,
                RemoveFile,
                Sidecar {}
