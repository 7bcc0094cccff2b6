package io.trino.plugin.deltaforge.product;

import com.fasterxml.jackson.databind.JsonNode;
import io.trino.plugin.deltaforge.product.local.DeltaLog;
import io.trino.plugin.deltaforge.product.local.Directories;
import io.trino.plugin.deltaforge.product.local.LocalSpark;
import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.QueryInfo;
import io.trino.plugin.deltaforge.product.local.Rows;
import io.trino.plugin.deltaforge.product.local.TrinoSession;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * One table as both engines see it, with a Trino session of its own. In SQL, {@code {table}} stands for its name.
 */
final class Table
{
    private static final Pattern CLUSTERED_BY = Pattern.compile("clustered_by = ARRAY(\\[.*])");

    private final String name;
    private final TrinoSession session;

    Table(String name)
    {
        this(name, Lake.trino());
    }

    Table(String name, LocalTrino trino)
    {
        this.name = name;
        session = trino.connect();
    }

    static Table copyOf(Path source, String name)
            throws IOException
    {
        Table table = new Table(name);
        Directories.copy(source, table.path());
        return table;
    }

    String name()
    {
        return name;
    }

    Path path()
    {
        return Lake.WAREHOUSE.resolve(Lake.SCHEMA).resolve(name);
    }

    DeltaLog log()
    {
        return new DeltaLog(path());
    }

    /**
     * The files on disk outside the log, whether or not a version uses them.
     */
    List<String> storedFiles()
            throws IOException
    {
        try (Stream<Path> paths = Files.walk(path())) {
            return paths.filter(Files::isRegularFile)
                    .map(path -> path().relativize(path).toString())
                    .filter(path -> !path.startsWith("_delta_log") && !path.endsWith(".crc"))
                    .sorted()
                    .toList();
        }
    }

    Rows trino(String sql)
    {
        return session.query(withTrinoName(sql));
    }

    Rows spark(String sql)
    {
        return Lake.SPARK.query(sql.replace("{table}", LocalSpark.table(path())));
    }

    void cancel()
    {
        session.cancel();
    }

    /**
     * Deletes all that the latest version does not need, on a server that allows it.
     */
    void vacuum()
    {
        trino("CALL system.vacuum('%s', '%s', '0s')".formatted(Lake.SCHEMA, name));
    }

    QueryInfo lastQuery()
    {
        return session.lastQuery();
    }

    void targetFileSize(String size)
    {
        trino("SET SESSION lake.target_max_file_size = '%s'".formatted(size));
    }

    void clusterBy(List<String> keys)
    {
        trino("ALTER TABLE {table} SET PROPERTIES clustered_by = ARRAY" + keys.stream().collect(joining("', '", "['", "']")));
    }

    Rows optimize()
    {
        return optimize("");
    }

    /**
     * @param clauses the arguments in parentheses, a WHERE, or both
     */
    Rows optimize(String clauses)
    {
        return session.metrics(withTrinoName("ALTER TABLE {table} EXECUTE optimize " + clauses));
    }

    /**
     * Runs a query that is the same in both dialects.
     */
    Rows agreed(String sql)
    {
        Rows rows = trino(sql);
        rows.assertSameAs(spark(sql), "Trino against Spark on %s: %s".formatted(name, sql));
        return rows;
    }

    Rows agreedRows()
    {
        return agreed("SELECT * FROM {table}");
    }

    void assertRows(Rows expected)
    {
        agreedRows().assertSameAs(expected, name);
    }

    void assertKeys(List<String> keys)
    {
        String expected = keys.stream().map("'%s'"::formatted).collect(joining(",", "[", "]"));
        assertThat(spark("DESCRIBE DETAIL {table}").column("clusteringColumns").getFirst()).isEqualToIgnoringWhitespace(expected);
        String definition = trino("SHOW CREATE TABLE {table}").onlyValue();
        assertThat(CLUSTERED_BY.matcher(definition).results().map(match -> match.group(1)).findFirst().orElse("[]")).isEqualToIgnoringWhitespace(expected);
    }

    void assertNothingToOptimize()
    {
        long version = log().version();
        assertThat(optimize().metric("rewritten_data_files_count")).isZero();
        assertThat(log().version()).isEqualTo(version);
    }

    JsonNode lastCommitInfo()
    {
        return log().actions(log().version(), "commitInfo").getFirst();
    }

    /**
     * A copy that can be read only by replaying every commit. Being new, it is in no engine's cache.
     */
    Table fromCommits()
            throws IOException
    {
        return copyWithLogFiles("commits", file -> file.matches("\\d+\\.json"));
    }

    /**
     * Has our connector write a checkpoint, and returns a copy that has lost all that came before.
     */
    Table fromOurCheckpoint()
            throws IOException
    {
        trino("ALTER TABLE {table} SET PROPERTIES checkpoint_interval = 1");
        long version = log().version();
        assertThat(log().file(version, "checkpoint.parquet")).exists();
        return copyWithLogFiles("checkpoint", file -> file.equals("_last_checkpoint") || file.matches("0*%s\\.(json|checkpoint\\.parquet)".formatted(version)));
    }

    private String withTrinoName(String sql)
    {
        return sql.replace("{table}", "%s.\"%s\"".formatted(Lake.SCHEMA, name));
    }

    private Table copyWithLogFiles(String suffix, Predicate<String> kept)
            throws IOException
    {
        Table copy = copyOf(path(), "%s_%s_%s".formatted(name, suffix, log().version()));
        try (Stream<Path> files = Files.list(copy.log().directory())) {
            for (Path file : files.filter(file -> !kept.test(file.getFileName().toString())).toList()) {
                Directories.delete(file);
            }
        }
        return copy;
    }
}
