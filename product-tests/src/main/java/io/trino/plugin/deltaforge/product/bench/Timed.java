package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.local.Engine;
import io.trino.plugin.deltaforge.product.local.Rows;

import java.util.Optional;
import java.util.function.Supplier;

record Timed(Rows rows, double seconds)
{
    static Timed once(Engine engine, String sql)
    {
        return of(() -> engine.query(sql));
    }

    static Timed of(Supplier<Rows> work)
    {
        long start = System.nanoTime();
        Rows rows = work.get();
        return new Timed(rows, (System.nanoTime() - start) / 1e9);
    }

    /**
     * The peer's time, after checking that it gave our rows.
     */
    Optional<Double> against(Optional<Timed> peer)
    {
        peer.ifPresent(other -> rows.assertSameAs(other.rows(), "Our answer against the peer's"));
        return peer.map(Timed::seconds);
    }
}
