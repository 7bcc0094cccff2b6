package io.trino.plugin.deltaforge.change;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.trino.Session;
import io.trino.plugin.deltaforge.DeltaforgeQueryRunner;
import io.trino.plugin.deltaforge.StorageHooks;
import io.trino.plugin.deltaforge.TableDirectories;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.parallel.Execution;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

/**
 * Watches what statements do to storage and to the log.
 */
@Execution(SAME_THREAD)
abstract class AbstractChangeTest
        extends AbstractTestQueryFramework
{
    private static final JsonMapper JSON = new JsonMapper();
    private static final Pattern COMMIT = Pattern.compile("\\d{20}\\.json");

    final StorageHooks hooks = new StorageHooks();

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        return configure(DeltaforgeQueryRunner.builder().withOneWriter().wrapFileSystem(hooks::wrap)).build();
    }

    DeltaforgeQueryRunner.Builder configure(DeltaforgeQueryRunner.Builder builder)
    {
        return builder;
    }

    /**
     * A clustered table of four files. File n holds the ids from 100 n to 100 n + 99, and every {@code v} starts as its id.
     */
    void createHundreds(String table, String properties)
    {
        assertUpdate("CREATE TABLE %s (id bigint, v bigint) WITH (clustered_by = ARRAY['id'], %s)".formatted(table, properties));
        for (int start = 0; start < 400; start += 100) {
            assertUpdate("INSERT INTO %s SELECT n, n FROM UNNEST(sequence(%s, %s)) t(n)".formatted(table, start, start + 99), 100);
        }
    }

    /**
     * Runs the action when the next statement has written its files and is about to commit.
     */
    void beforeNextCommit(Runnable action)
    {
        hooks.before("newOutputFile", location -> COMMIT.matcher(location).find(), action::run);
    }

    int dataFilesOpenedBy(String sql, long rowCount)
    {
        Set<String> dataFilesOpened = ConcurrentHashMap.newKeySet();
        hooks.before("newInputFile", location -> {
            if (location.contains("/part-")) {
                dataFilesOpened.add(location);
            }
            return false;
        }, () -> {});
        assertUpdate(sql, rowCount);
        return dataFilesOpened.size();
    }

    Path directory(String table)
    {
        return DeltaforgeQueryRunner.tableDirectory(getQueryRunner(), table);
    }

    /**
     * All but the log.
     */
    List<String> files(String table)
    {
        return TableDirectories.files(directory(table)).stream().filter(file -> !file.startsWith("_delta_log")).toList();
    }

    long version(String table)
    {
        return Long.parseLong(commits(table).getLast().substring(0, 20));
    }

    /**
     * The actions of one kind in the last commit.
     */
    List<JsonNode> committed(String table, String kind)
    {
        try {
            return JSON.readerFor(JsonNode.class).<JsonNode>readValues(Files.readString(directory(table).resolve("_delta_log").resolve(commits(table).getLast()))).readAll().stream()
                    .filter(action -> action.has(kind))
                    .map(action -> action.get(kind))
                    .toList();
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    long metric(String table, String name)
    {
        return Long.parseLong(committed(table, "commitInfo").getFirst().get("operationMetrics").get(name).textValue());
    }

    List<String> commits(String table)
    {
        return TableDirectories.files(directory(table).resolve("_delta_log")).stream().filter(COMMIT.asMatchPredicate()).toList();
    }

    Session sessionWith(String property, String value)
    {
        return Session.builder(getSession()).setCatalogSessionProperty("lake", property, value).build();
    }
}
