package io.trino.plugin.deltaforge.product;

import com.google.common.collect.Streams;
import io.trino.plugin.deltaforge.product.ModelRun.Feature;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;

import static io.trino.plugin.deltaforge.product.ModelRun.Feature.DELETION_VECTORS;
import static io.trino.plugin.deltaforge.product.ModelRun.Feature.FEED;
import static io.trino.plugin.deltaforge.product.ModelRun.Feature.ID_MAPPING;
import static io.trino.plugin.deltaforge.product.ModelRun.Feature.NAME_MAPPING;
import static io.trino.plugin.deltaforge.product.ModelRun.Feature.PARTITIONED;
import static io.trino.plugin.deltaforge.product.ModelRun.Feature.ROW_TRACKING;
import static io.trino.plugin.deltaforge.product.ModelRun.Feature.TIMESTAMPS;
import static io.trino.plugin.deltaforge.product.ModelRun.Feature.V2_CHECKPOINTS;
import static io.trino.plugin.deltaforge.product.ModelRun.Feature.WIDENING;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

final class TestModel
{
    private static final long FIRST_SEED = Long.getLong("deltaforge.model.seed", 1);

    @Test
    void testShortRun()
    {
        new ModelRun(0, EnumSet.of(DELETION_VECTORS, FEED, ROW_TRACKING, TIMESTAMPS, NAME_MAPPING)).run(1, 2);
    }

    @Tag("extended")
    @Test
    void testWideningAndReplacing()
    {
        new ModelRun(FIRST_SEED + 100, EnumSet.of(DELETION_VECTORS, FEED, WIDENING)).run(1, 2);
    }

    @Tag("extended")
    @TestFactory
    Stream<DynamicTest> testFeatureCombinations()
    {
        Stream<Set<Feature>> combinations = Stream.of(
                EnumSet.noneOf(Feature.class),
                EnumSet.of(FEED, ROW_TRACKING, NAME_MAPPING),
                EnumSet.of(FEED, PARTITIONED, TIMESTAMPS),
                EnumSet.of(DELETION_VECTORS, FEED, PARTITIONED, ID_MAPPING, ROW_TRACKING),
                EnumSet.of(DELETION_VECTORS, FEED, V2_CHECKPOINTS),
                EnumSet.of(ROW_TRACKING, TIMESTAMPS, ID_MAPPING, V2_CHECKPOINTS));
        return Streams.mapWithIndex(combinations, (features, index) -> dynamicTest(features.toString(), () -> new ModelRun(FIRST_SEED + index, features).run(1, 4)));
    }
}
