package io.trino.plugin.deltaforge.optimize;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.spi.connector.SchemaTableName;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleSupplier;

import static java.util.Objects.requireNonNull;

/**
 * One run of maintenance on the coordinator. Its thread writes here, and queries read.
 */
public final class MaintenanceRun
{
    public enum Trigger
    {
        CALL,
        AUTO_OPTIMIZE,
        AUTO_CLUSTER,
    }

    public enum State
    {
        RUNNING,
        FINISHED,
        SKIPPED,
        CANCELLED,
        FAILED,
    }

    /**
     * @param columns those of the table, about which the figures and the reason may tell
     * @param progress from 0 to 1
     * @param expectedGain of the committed batches, as in {@link OptimizePlan#expectedGain}
     */
    public record Status(
            String id,
            SchemaTableName table,
            List<DeltaField> columns,
            Trigger trigger,
            State state,
            Instant started,
            Optional<Instant> ended,
            double progress,
            long plannedBytes,
            long rewrittenBytes,
            long addedBytes,
            long expectedGain,
            Optional<String> reason) {}

    private final String id;
    private final SchemaTableName table;
    private final List<DeltaField> columns;
    private final Trigger trigger;
    private final Instant started = Instant.now();

    private State state = State.RUNNING;
    private Optional<Instant> ended = Optional.empty();
    private Optional<String> reason = Optional.empty();
    private long plannedBytes;
    private long rewrittenBytes;
    private long addedBytes;
    private long expectedGain;
    private DoubleSupplier bytesUnderWay = () -> 0;

    MaintenanceRun(String id, SchemaTableName table, List<DeltaField> columns, Trigger trigger)
    {
        this.id = requireNonNull(id, "id is null");
        this.table = requireNonNull(table, "table is null");
        this.columns = ImmutableList.copyOf(columns);
        this.trigger = requireNonNull(trigger, "trigger is null");
    }

    /**
     * @param bytesAhead of this batch and those expected after it
     */
    public synchronized void expect(long bytesAhead)
    {
        plannedBytes = rewrittenBytes + bytesAhead;
    }

    synchronized void watch(DoubleSupplier bytesDone)
    {
        bytesUnderWay = bytesDone;
    }

    synchronized void committed(OptimizePlan batch, OptimizeMetrics metrics)
    {
        bytesUnderWay = () -> 0;
        rewrittenBytes += metrics.rewrittenBytes();
        addedBytes += metrics.addedBytes();
        expectedGain += Math.round(batch.expectedGain());
    }

    public synchronized void end(State outcome, Optional<String> why)
    {
        bytesUnderWay = () -> 0;
        state = outcome;
        reason = why;
        ended = Optional.of(Instant.now());
    }

    synchronized boolean isSkipOf(SchemaTableName otherTable, Trigger otherTrigger)
    {
        return state == State.SKIPPED && trigger == otherTrigger && table.equals(otherTable);
    }

    public synchronized Status status()
    {
        double progress = state == State.FINISHED ? 1 : Math.min(1, (rewrittenBytes + bytesUnderWay.getAsDouble()) / Math.max(1, plannedBytes));
        return new Status(id, table, columns, trigger, state, started, ended, progress, plannedBytes, rewrittenBytes, addedBytes, expectedGain, reason);
    }
}
