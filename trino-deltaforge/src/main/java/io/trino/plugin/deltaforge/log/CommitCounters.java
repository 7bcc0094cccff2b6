package io.trino.plugin.deltaforge.log;

import org.weakref.jmx.Managed;

import java.util.concurrent.atomic.LongAdder;

public final class CommitCounters
{
    private final LongAdder committed = new LongAdder();
    private final LongAdder rejected = new LongAdder();
    private final LongAdder unknown = new LongAdder();
    private final LongAdder racesLost = new LongAdder();
    private final LongAdder checkpoints = new LongAdder();
    private final LongAdder maintenanceFailures = new LongAdder();

    CommitCounters() {}

    CommitResult count(CommitResult result)
    {
        LongAdder outcome = switch (result) {
            case CommitResult.Committed _ -> committed;
            case CommitResult.Rejected _ -> rejected;
            case CommitResult.Unknown _ -> unknown;
        };
        outcome.increment();
        return result;
    }

    void countLostRace()
    {
        racesLost.increment();
    }

    void countCheckpoint()
    {
        checkpoints.increment();
    }

    void countMaintenanceFailure()
    {
        maintenanceFailures.increment();
    }

    @Managed
    public long getCommitsSucceeded()
    {
        return committed.sum();
    }

    @Managed
    public long getCommitsRejected()
    {
        return rejected.sum();
    }

    @Managed
    public long getCommitsOfUnknownOutcome()
    {
        return unknown.sum();
    }

    @Managed
    public long getCommitRacesLost()
    {
        return racesLost.sum();
    }

    @Managed
    public long getCheckpointsWritten()
    {
        return checkpoints.sum();
    }

    @Managed
    public long getLogMaintenanceFailures()
    {
        return maintenanceFailures.sum();
    }
}
