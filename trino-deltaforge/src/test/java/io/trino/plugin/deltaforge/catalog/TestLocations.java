package io.trino.plugin.deltaforge.catalog;

import io.trino.filesystem.Location;
import org.junit.jupiter.api.Test;

import java.util.List;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestLocations
{
    @Test
    void testOneSpelling()
    {
        for (String text : List.of("/data/a b", "/data//a b/", "file:/data/a b", "file:///data/a b//")) {
            assertThat(parse(text)).hasToString("file:///data/a b");
        }
        assertThat(parse("s3://bucket")).hasToString("s3://bucket/");
        // In a store, two slashes make another name than one
        assertThat(parse("s3a://bucket/a//t@1/")).hasToString("s3a://bucket/a//t@1");
        assertThat(parse("abfss://container@account.dfs.localhost/t/")).hasToString("abfss://container@account.dfs.localhost/t");
    }

    @Test
    void testRefusalHoldsNoSecret()
    {
        for (String text : List.of(
                "",
                "hunter2",
                "file://hunter2/t",
                "/data/../hunter2",
                "s3://bucket/./hunter2",
                "s3://bucket/hunter2/_delta_log",
                "s3://key:hunter2@bucket/t",
                "s3://key:hun/hunter2@bucket/t",
                "abfss://container@account.dfs.localhost/t?sig=hunter2")) {
            assertThatThrownBy(() -> parse(text)).hasMessageStartingWith("The location must be").hasMessageNotContaining("hunter2").hasNoCause();
        }
    }

    @Test
    void testNesting()
    {
        assertThat(Locations.contains(parse("s3://bucket/a"), parse("s3a://bucket/a/b"))).isTrue();
        assertThat(Locations.contains(parse("s3://bucket"), parse("s3://bucket/a"))).isTrue();
        assertThat(Locations.contains(parse("s3://bucket/a"), parse("s3://bucket/ab"))).isFalse();
        assertThat(Locations.contains(parse("s3://bucket/a"), parse("s3://other/a"))).isFalse();
        assertThat(Locations.ancestors(parse("s3://bucket/a/b"))).map(Location::toString).containsExactly("s3://bucket/", "s3://bucket/a/");
        assertThat(Locations.ancestors(parse("s3://bucket"))).isEmpty();
    }

    private static Location parse(String text)
    {
        return Locations.parse(text, INVALID_TABLE_PROPERTY, "The location");
    }
}
