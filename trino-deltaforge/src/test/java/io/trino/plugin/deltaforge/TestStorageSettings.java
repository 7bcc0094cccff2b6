package io.trino.plugin.deltaforge;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableMap;
import io.trino.testing.TestingConnectorContext;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

final class TestStorageSettings
{
    @Test
    void testStoreMustBeTurnedOn()
    {
        assertThat(refusal("s3a://bucket", Map.of())).contains("The warehouse s3a://bucket/ needs fs.s3.enabled=true");
        assertThat(refusal("gs://bucket/lake/", Map.of())).contains("The warehouse gs://bucket/lake needs fs.gcs.enabled=true");
        assertThat(refusal("abfss://container@account.dfs.localhost/lake", Map.of())).contains("needs fs.azure.enabled=true");
    }

    @Test
    void testLocalWarehouseReachesNoStore()
    {
        assertThat(refusal("/data/lake", Map.of("fs.s3.enabled", "true"))).contains("'fs.s3.enabled' was not used");
    }

    @Test
    void testWarehouseHoldsNoSecret()
    {
        for (String warehouse : List.of("s3://key:hunter2@bucket/lake", "s3://key:hun/hunter2@bucket", "abfss://container@account.dfs.localhost/lake?sig=hunter2", "hdfs://hunter2/lake")) {
            assertThat(refusal(warehouse, Map.of())).contains("deltaforge.warehouse", "without credentials").doesNotContain("hunter2");
        }
    }

    @Test
    void testUploadsThatCouldMixCommitsAreRefused()
    {
        Map<String, String> settings = Map.of(
                "fs.azure.enabled", "true",
                "azure.endpoint", "localhost",
                "azure.auth-type", "ACCESS_KEY",
                "azure.access-key", "hunter2",
                "azure.multipart-write-enabled", "true");
        assertThat(refusal("abfss://container@account.dfs.localhost/lake", settings)).contains("azure.multipart-write-enabled can mix").doesNotContain("hunter2");
    }

    private static String refusal(String warehouse, Map<String, String> settings)
    {
        Map<String, String> config = ImmutableMap.<String, String>builder().put("deltaforge.warehouse", warehouse).putAll(settings).buildOrThrow();
        Throwable failure = catchThrowable(() -> new DeltaforgeConnectorFactory(_ -> {}).create("lake", config, new TestingConnectorContext()).shutdown());
        assertThat(failure).isNotNull();
        return Throwables.getStackTraceAsString(failure);
    }
}
