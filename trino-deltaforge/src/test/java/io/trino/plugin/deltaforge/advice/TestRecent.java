package io.trino.plugin.deltaforge.advice;

import io.trino.plugin.deltaforge.advice.Recent.Weighted;
import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.time.Instant;
import java.util.SplittableRandom;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

final class TestRecent
{
    private static final Duration HALF_LIFE = Duration.ofDays(7);
    private static final Instant NOW = Instant.parse("2027-01-01T00:00:00Z");

    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void testWeightsHalveWithAge()
    {
        Recent<String> events = events("old", 8, NOW.minus(HALF_LIFE.multipliedBy(2))).merge(events("new", 3, NOW), HALF_LIFE);
        assertThat(weight(events, "old")).isCloseTo(2, within(1e-6));
        assertThat(weight(events, "new")).isCloseTo(3, within(1e-6));
        assertThat(events.merge(events, HALF_LIFE)).isEqualTo(events);
    }

    @Test
    void testKeptEventsStandInForDroppedOnes()
    {
        Recent<String> events = events("old", 6000, NOW.minus(HALF_LIFE)).merge(events("new", 2000, NOW), HALF_LIFE);
        assertThat(events.events()).hasSize(Recent.CAPACITY);
        assertThat(weight(events, "old")).isCloseTo(3000, withinPercentage(15));
        assertThat(weight(events, "new")).isCloseTo(2000, withinPercentage(15));
    }

    @Test
    void testOtherHalfLifeOrClockKeepsWeightsFinite()
    {
        Recent<String> events = events("any", 2000, NOW);
        assertThat(events.weighted(NOW.minus(Duration.ofDays(400)), Duration.ofSeconds(1))).allSatisfy(event -> assertThat(event.weight()).isBetween(1.0, 10.0));
    }

    private Recent<String> events(String value, int count, Instant time)
    {
        return Stream.generate(() -> Recent.of(value, time, random)).limit(count).reduce(Recent.empty(), (all, one) -> all.merge(one, HALF_LIFE));
    }

    private static double weight(Recent<String> events, String value)
    {
        return events.weighted(NOW, HALF_LIFE).stream().filter(event -> event.value().equals(value)).mapToDouble(Weighted::weight).sum();
    }
}
