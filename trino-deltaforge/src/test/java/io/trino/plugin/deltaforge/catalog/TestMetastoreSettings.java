package io.trino.plugin.deltaforge.catalog;

import com.google.common.reflect.ClassPath;
import com.google.common.reflect.ClassPath.ClassInfo;
import io.trino.plugin.deltaforge.DeltaforgeConnectorFactory;
import io.trino.testing.TestingConnectorContext;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.util.List;
import java.util.Map;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestMetastoreSettings
{
    private static final String URI = "thrift://127.0.0.1:1";

    @Test
    void testOneSourceOfTables()
    {
        assertThatThrownBy(() -> load(Map.of())).hasMessageContainingAll("deltaforge.warehouse", "hive.metastore.uri");
        assertThatThrownBy(() -> load(Map.of("deltaforge.warehouse", "/data/lake", "hive.metastore.uri", URI))).hasMessageContaining("or from a metastore");
    }

    @Test
    void testBadSettings()
    {
        assertThatThrownBy(() -> load(Map.of("hive.metastore.uri", URI, "delta.hide-non-delta-lake-tables", "true"))).hasMessageContaining("needs hive.metastore=glue");
        assertThatThrownBy(() -> load(Map.of("hive.metastore.uri", URI, "deltaforge.local-root", "data"))).hasMessageContaining("must be an absolute path");
    }

    /**
     * The plugin leaves out most of what trino-hive depends on. This covers the parts that no other test runs, such as Kerberos.
     */
    @Test
    void testClientsHaveTheirLibraries()
            throws IOException, ClassNotFoundException
    {
        ClassLoader loader = getClass().getClassLoader();
        List<String> names = ClassPath.from(loader).getAllClasses().stream()
                .map(ClassInfo::getName)
                .filter(name -> name.matches("io\\.trino\\.plugin\\.hive\\.metastore\\.(thrift|glue|file)\\..*|io\\.trino\\..*hive.*\\.(ReadWriteUtils|ViewReaderUtil|TrinoViewUtil|HiveUtil|MetastoreUtil|SparkMetastoreUtil|HiveStorageFormat)"))
                .toList();
        assertThat(names).hasSizeGreaterThan(50);
        for (String name : names) {
            Class.forName(name, true, loader);
        }
    }

    private static void load(Map<String, String> settings)
    {
        new DeltaforgeConnectorFactory(_ -> {}).create("lake", settings, new TestingConnectorContext()).shutdown();
    }
}
