package io.trino.plugin.deltaforge.optimize;

import io.trino.execution.TableExecuteContext;
import io.trino.plugin.deltaforge.scan.RowFilter;
import org.junit.jupiter.api.Test;

import java.util.List;

import static org.assertj.core.api.Assertions.assertThat;

final class TestPlanOfAllAttempts
{
    @Test
    void testEngineIsToldOnceEvenIfAnAttemptDropsTheReport()
    {
        PlanOfAllAttempts attempts = new PlanOfAllAttempts();
        OptimizePlan plan = attempts.get(() -> new OptimizePlan(null, null, RowFilter.ALL, List.of(), 0, 0));
        assertThat(attempts.report().isPresent()).isTrue();

        TableExecuteContext engine = new TableExecuteContext();
        attempts.report().ifPresent(engine::setSplitsInfo);
        attempts.report().ifPresent(engine::setSplitsInfo);
        assertThat(engine.getSplitsInfo()).containsExactly(plan);
    }
}
