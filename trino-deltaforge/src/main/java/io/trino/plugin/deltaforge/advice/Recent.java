package io.trino.plugin.deltaforge.advice;

import com.google.common.collect.ImmutableList;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

/**
 * A bounded sample of events whose weights halve with age. It is priority sampling (Duffield, Lund and Thorup): the events
 * that are kept stand in for those that were dropped, and samples that were taken apart can be merged.
 *
 * @param cutoff the best draw that was dropped
 */
public record Recent<T>(List<Event<T>> events, Optional<Draw> cutoff)
{
    static final int CAPACITY = 512;

    /**
     * @param luck exponentially distributed
     */
    public record Draw(long epochMillis, double luck)
    {
        // The logarithm of the weight times the luck factor
        double priority(Duration halfLife)
        {
            return logWeight(epochMillis, halfLife) + luck;
        }
    }

    public record Event<T>(Draw draw, T value)
    {
        public Event
        {
            requireNonNull(draw, "draw is null");
            requireNonNull(value, "value is null");
        }
    }

    record Weighted<T>(T value, double weight) {}

    public Recent
    {
        events = ImmutableList.copyOf(events);
        checkArgument(events.size() <= CAPACITY, "Too many events");
    }

    static <T> Recent<T> empty()
    {
        return new Recent<>(ImmutableList.of(), Optional.empty());
    }

    static <T> Recent<T> of(T value, Instant time, RandomGenerator random)
    {
        return new Recent<>(ImmutableList.of(new Event<>(new Draw(time.toEpochMilli(), random.nextExponential()), value)), Optional.empty());
    }

    /**
     * An event that is in both counts once.
     */
    Recent<T> merge(Recent<T> other, Duration halfLife)
    {
        Comparator<Draw> byPriority = comparingDouble(draw -> draw.priority(halfLife));
        Set<Draw> seen = new HashSet<>();
        List<Event<T>> all = Stream.concat(events.stream(), other.events.stream())
                .filter(event -> seen.add(event.draw()))
                .sorted(Comparator.comparing(Event<T>::draw, byPriority.reversed()))
                .toList();
        Optional<Draw> dropped = Stream.of(cutoff, other.cutoff, all.stream().skip(CAPACITY).findFirst().map(Event::draw)).flatMap(Optional::stream).max(byPriority);
        return new Recent<>(all.stream().takeWhile(event -> dropped.isEmpty() || byPriority.compare(event.draw(), dropped.get()) > 0).toList(), dropped);
    }

    <R> Recent<R> map(Function<T, R> mapper)
    {
        return new Recent<>(events.stream().map(event -> new Event<>(event.draw(), mapper.apply(event.value()))).toList(), cutoff);
    }

    /**
     * The weights add up to about the number of all events, where one that has just happened counts 1.
     */
    List<Weighted<T>> weighted(Instant now, Duration halfLife)
    {
        double least = cutoff.map(draw -> draw.priority(halfLife)).orElse(Double.NEGATIVE_INFINITY);
        double present = logWeight(events.stream().mapToLong(event -> event.draw().epochMillis()).reduce(now.toEpochMilli(), Math::max), halfLife);
        return events.stream()
                .map(event -> new Weighted<>(event.value(), Math.exp(Math.max(logWeight(event.draw().epochMillis(), halfLife), least) - present)))
                .toList();
    }

    private static double logWeight(long epochMillis, Duration halfLife)
    {
        return Math.log(2) * epochMillis / halfLife.toMillis();
    }
}
