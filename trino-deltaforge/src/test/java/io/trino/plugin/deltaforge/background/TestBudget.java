package io.trino.plugin.deltaforge.background;

import io.airlift.units.DataSize;
import io.trino.plugin.deltaforge.scan.Foreground;
import io.trino.plugin.deltaforge.write.OrderedTasks;
import io.trino.plugin.deltaforge.write.WriterConfig;
import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

import static org.assertj.core.api.Assertions.assertThat;

final class TestBudget
{
    private final Budget budget = new Budget(new Foreground(), new BackgroundConfig().setThreads(2).setMaxRewriteSizePerHour(DataSize.ofBytes(100)), new WriterConfig());

    @Test
    void testBytesComeBackAfterAnHour()
    {
        assertThat(spend(60, 0)).isTrue();
        assertThat(spend(50, 30)).isFalse();
        assertThat(spend(40, 30)).isTrue();
        assertThat(spend(60, 61)).isTrue();
        assertThat(spend(500, 100)).isFalse();
        assertThat(spend(500, 122)).isTrue();
        assertThat(spend(1, 123)).isFalse();
    }

    @Test
    void testWaitingTasksKeepToTheThreadsToo()
    {
        AtomicInteger running = new AtomicInteger();
        List<Integer> seen = new ArrayList<>();
        try (OrderedTasks<Integer> tasks = budget.pool().waitingTasks(16, seen::add)) {
            for (int task = 0; task < 32; task++) {
                tasks.submit(() -> {
                    running.incrementAndGet();
                    Thread.sleep(5);
                    return running.getAndDecrement();
                });
            }
            tasks.drain();
        }
        assertThat(seen).hasSize(32).allMatch(count -> count <= 2);
    }

    private boolean spend(long bytes, int minute)
    {
        return budget.trySpend(bytes, Instant.EPOCH.plus(Duration.ofMinutes(minute)));
    }
}
