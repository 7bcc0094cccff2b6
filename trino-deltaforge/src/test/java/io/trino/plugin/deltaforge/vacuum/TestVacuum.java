package io.trino.plugin.deltaforge.vacuum;

import com.google.common.collect.Sets;
import io.trino.Session;
import io.trino.plugin.deltaforge.DeltaforgeQueryRunner;
import io.trino.plugin.deltaforge.OutsideWriter;
import io.trino.plugin.deltaforge.StorageHooks;
import io.trino.plugin.deltaforge.TableDirectories;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.action.ChangeFile;
import io.trino.plugin.deltaforge.log.action.Protocol;
import io.trino.plugin.deltaforge.log.table.TableProperties;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.plugin.deltaforge.DeltaforgeQueryRunner.CATALOG;
import static io.trino.testing.TestingAccessControlManager.TestingPrivilegeType.DELETE_TABLE;
import static io.trino.testing.TestingAccessControlManager.TestingPrivilegeType.INSERT_TABLE;
import static io.trino.testing.TestingAccessControlManager.privilege;
import static java.time.Duration.ofDays;
import static java.util.UUID.randomUUID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

@Execution(SAME_THREAD)
final class TestVacuum
        extends AbstractTestQueryFramework
{
    private final StorageHooks hooks = new StorageHooks();

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        return DeltaforgeQueryRunner.builder()
                .withOneWriter()
                .addCatalogProperty("delta.vacuum.min-retention", "6d")
                .addCatalogProperty("deltaforge.vacuum.uncommitted-file-retention", "12h")
                .wrapFileSystem(hooks::wrap)
                .build();
    }

    @Test
    void testEscapedPaths()
    {
        OutsideWriter table = create("escaped a:b%20", "(n bigint, _p varchar) WITH (partitioned_by = ARRAY['_p'])");
        for (int round = 0; round < 2; round++) {
            assertUpdate("INSERT INTO \"escaped a:b%20\" VALUES (1, 'a b'), (2, 'c:d'), (3, '50%'), (4, '%20+é'), (5, NULL)", 5);
        }
        Set<String> replaced = dataFiles(table);
        assertUpdate("CALL system.optimize('test', 'escaped a:b%20')");

        assertThat(vacuum(table, "'1h'")).isEmpty();
        assertQuery("SELECT max(version) FROM \"escaped a:b%20$history\"", "VALUES 3");
        assertThat(vacuum(table, "'0s'")).isEqualTo(replaced).hasSize(10);
        assertQuery("SELECT count(*), sum(n) FROM \"escaped a:b%20\"", "VALUES (10, 30)");
        assertQuery(
                "SELECT version, operation, element_at(operation_parameters, 'status'), element_at(operation_metrics, 'numDeletedFiles') FROM \"escaped a:b%20$history\" WHERE version > 3",
                "VALUES (4, 'VACUUM START', NULL, NULL), (5, 'VACUUM END', 'COMPLETED', '10')");
    }

    @Test
    void testEverySpellingOfALivePath()
            throws IOException
    {
        OutsideWriter table = create("spelled", "AS SELECT 7 n");
        AddFile original = table.files().getFirst();
        Path root = table.directory();
        Path alias = Files.createSymbolicLink(root.resolveSibling("alias"), root);
        Files.createSymbolicLink(root.resolve("link"), Files.createDirectory(root.resolve("real")));
        Map<String, String> spellings = Map.of(
                "a b:%.parquet", "a%20b%3A%25.parquet",
                "plus+sign.parquet", "plus+sign.parquet",
                "uri b.parquet", "file:" + root + "/uri%20b.parquet",
                "rooted.parquet", root + "/rooted.parquet",
                "dotted.parquet", "./real/../dotted.parquet",
                "aliased.parquet", "file://" + alias + "/aliased.parquet",
                "real/linked.parquet", "link/linked.parquet",
                "real/twin.parquet", "real/twin.parquet");
        for (String file : spellings.keySet()) {
            Files.copy(root.resolve(original.path()), root.resolve(file));
        }
        table.replace(List.of(original), spellings.values().stream().map(path -> at(path, original)).toList());
        table.createFile("a%20b%3A%25.parquet");
        table.createFile("twin.parquet");
        table.age(ofDays(2));
        Files.getFileAttributeView(root.resolve("link"), BasicFileAttributeView.class, LinkOption.NOFOLLOW_LINKS).setTimes(FileTime.fromMillis(0), null, null);

        assertThat(vacuum(table, "'0s'")).containsExactlyInAnyOrder(original.path(), "a%20b%3A%25.parquet", "twin.parquet");
        assertQuery("SELECT sum(n) FROM spelled", "VALUES 56");
    }

    @Test
    void testFilesOutsideTheTableStay()
    {
        OutsideWriter source = create("source", "AS SELECT 7 n");
        OutsideWriter clone = create("clone", "(n integer)");
        AddFile borrowed = at(source.directory().toUri() + source.files().getFirst().path(), source.files().getFirst());
        clone.replace(List.of(), List.of(borrowed));
        clone.replace(List.of(borrowed), List.of());

        assertThat(vacuum(clone, "'0s'")).isEmpty();
        assertQuery("SELECT sum(n) FROM source", "VALUES 7");
    }

    @Test
    void testDeletionVectors()
            throws IOException
    {
        OutsideWriter table = create("vectors", "WITH (deletion_vectors_enabled = true) AS SELECT * FROM UNNEST(sequence(1, 5)) t(n)");
        assertUpdate("INSERT INTO vectors VALUES 10, 20, 30", 3);
        table.deleteRows(table.files(), 0);
        Set<String> shared = Sets.filter(dataFiles(table), name -> name.endsWith(".bin"));
        table.deleteRows(table.files().subList(0, 1), 0, 1);
        table.age(ofDays(10));

        assertThat(vacuum(table, "'0s'")).isEmpty();
        table.deleteRows(table.files().subList(0, 1), 0, 1);
        assertThat(vacuum(table, "'1h'")).isEmpty();
        assertQuery("SELECT sum(n) FROM vectors FOR VERSION AS OF 2", "VALUES 64");
        assertThat(vacuum(table, "'0s'")).isEqualTo(shared).hasSize(1);
        assertQuery("SELECT sum(n) FROM vectors", "VALUES 42");
    }

    @Test
    void testChangeFilesGoWithTheirCommit()
            throws IOException
    {
        OutsideWriter table = create("changes", "(n bigint)");
        table.createFile("_change_data/old.parquet");
        table.createFile("_change_data/slow.parquet");
        table.commit(List.of(new ChangeFile("_change_data/old.parquet", Map.of(), 7, false)));
        table.age(ofDays(8));
        table.createFile("_change_data/new.parquet");
        table.commit(List.of(new ChangeFile("_change_data/slow.parquet", Map.of(), 7, false), new ChangeFile("_change_data/new.parquet", Map.of(), 7, false)));

        assertThat(vacuum(table, "NULL")).containsExactly("_change_data/old.parquet");
        assertThat(vacuum(table, "'0s'")).containsExactlyInAnyOrder("_change_data/slow.parquet", "_change_data/new.parquet");
    }

    @Test
    void testHiddenFilesAndNestedTablesStay()
            throws IOException
    {
        OutsideWriter table = create("outer_table", "AS SELECT 1 n");
        String halfCheckpoint = "_delta_log/.00000000000000000010.checkpoint.parquet.%s.tmp".formatted(randomUUID());
        String halfCommit = "_delta_log/.%s.tmp".formatted(randomUUID());
        for (String file : List.of(
                "stray",
                "dir/stray",
                "innermost/stray",
                "_private/file",
                ".hidden",
                "dir/_SUCCESS",
                "_delta_log/notes",
                "_delta_log/.notes.tmp",
                halfCheckpoint,
                halfCommit,
                "metadata/v1.metadata.json",
                "metadata/snap.avro",
                "inner/0.parquet",
                "inner/_delta_log/00000000000000000000.json",
                "inner/p=1/z.parquet",
                "dir/deep/A.parquet",
                "dir/deep/_delta_log/00000000000000000000.json",
                "iceberg/data/1.parquet",
                "iceberg/metadata/00000-a.metadata.json",
                "hudi/1.parquet",
                "hudi/.hoodie/hoodie.properties")) {
            table.createFile(file);
        }
        table.age(ofDays(8));

        assertThat(vacuum(table, "NULL")).containsExactlyInAnyOrder("stray", "dir/stray", "innermost/stray", halfCheckpoint, halfCommit);
    }

    @Test
    void testChecksumsAndEmptyDirectoriesGo()
            throws IOException
    {
        OutsideWriter table = create("tidy", "WITH (partitioned_by = ARRAY['p']) AS SELECT * FROM (VALUES (1, 1), (2, 2)) t(n, p)");
        for (AddFile file : table.files()) {
            table.createFile(file.path().replace("/", "/.") + ".crc");
        }
        String expired = "_delta_log/.00000000000000000099.json.crc";
        for (String file : List.of("_delta_log/.00000000000000000000.json.crc", "_delta_log/00000000000000000000.crc", expired, "._SUCCESS.crc")) {
            table.createFile(file);
        }
        Files.createDirectories(table.directory().resolve("p=3/deeper"));
        Files.createDirectories(table.directory().resolve("_theirs/empty"));
        table.age(ofDays(8));
        assertUpdate("DELETE FROM tidy WHERE p = 1", 1);

        assertThat(vacuum(table, "'1h'")).containsExactly(expired);
        assertThat(vacuum(table, "'0s'")).hasSize(2).allMatch(file -> file.startsWith("p=1/"));
        assertThat(table.directory().toFile().list()).containsExactlyInAnyOrder("_delta_log", "._SUCCESS.crc", "_theirs", "p=2");
        assertThat(table.directory().resolve("_theirs/empty")).isDirectory();
    }

    @Test
    void testRunningWriteKeepsItsFiles()
            throws IOException
    {
        OutsideWriter table = create("running", "(n bigint, p bigint) WITH (partitioned_by = ARRAY['p'])");
        table.createFile("abandoned.parquet");
        table.age(Duration.ofHours(13));

        hooks.before("newOutputFile", path -> path.endsWith("1.json"), () -> {
            assertThat(dataFiles(table)).hasSize(3);
            assertThat(vacuum(table, "'0s'")).containsExactly("abandoned.parquet");
        });
        assertUpdate("INSERT INTO running VALUES (1, 1), (2, 2)", 2);
        assertThat(hooks.hasRun()).isTrue();
        assertQuery("SELECT sum(n) FROM running", "VALUES 3");
    }

    @Test
    void testFileRestoredMeanwhileStays()
    {
        OutsideWriter table = create("restored", "AS SELECT 7 n");
        List<AddFile> files = table.files();
        table.replace(files, List.of());

        hooks.before("listFiles", path -> path.endsWith("restored"), () -> table.replace(List.of(), files));
        assertUpdate(anyRetention(), "CALL system.vacuum('test', 'restored', '0s')");
        assertQuery("SELECT sum(n) FROM restored", "VALUES 7");
    }

    @Test
    void testTableSwappedMeanwhile()
            throws IOException
    {
        create("swapped", "AS SELECT 1 n");
        create("incoming", "AS SELECT 7 n").age(ofDays(8));

        hooks.before("listFiles", path -> path.endsWith("swapped"), () -> {
            assertUpdate("ALTER TABLE swapped RENAME TO outgoing");
            assertUpdate("ALTER TABLE incoming RENAME TO swapped");
        });
        assertQueryFails("CALL system.vacuum('test', 'swapped')", "Vacuum stopped: another table has taken the place of .*");
        assertQuery("SELECT sum(n) FROM swapped", "VALUES 7");
    }

    @Test
    void testDefaultIsTheLongerOfTableAndCatalog()
            throws IOException
    {
        OutsideWriter table = create("defaults", "(n bigint)");
        table.createFile("forty");
        table.age(ofDays(30));
        table.createFile("ten");
        table.age(ofDays(7));
        table.createFile("three");
        table.age(ofDays(3));

        assertThat(vacuum(getSession(), table, "'9999999999999999999999d'")).isEmpty();
        table.configure(TableProperties.DELETED_FILE_RETENTION, "interval 30 days");
        assertThat(vacuum(getSession(), table, "NULL")).containsExactly("forty");
        table.configure(TableProperties.DELETED_FILE_RETENTION, "interval 1 hour");
        assertThat(vacuum(getSession(), table, "NULL")).containsExactly("ten");
    }

    @Test
    void testRetentionOutlastsTheTombstones()
            throws IOException
    {
        OutsideWriter table = create("forgotten", "WITH (checkpoint_interval = 1) AS SELECT 7 n");
        table.configure(TableProperties.DELETED_FILE_RETENTION, "interval 0 seconds");
        table.age(ofDays(100));
        table.replace(table.files(), List.of());
        table.configure("note", "a later checkpoint");
        table.latest().forEachTombstone(removed -> assertThat(removed).isNull());

        assertThat(vacuum(table, "'1d'")).isEmpty();
        assertThat(vacuum(table, "'0s'")).hasSize(1);
    }

    @Test
    void testFailedDeleteCanBeRunAgain()
            throws IOException
    {
        OutsideWriter table = create("failing", "(n bigint)");
        for (int file = 0; file < 1001; file++) {
            table.createFile("%04d".formatted(file));
        }
        table.age(ofDays(8));

        hooks.before("deleteFiles", paths -> paths.contains("failing/1000"), () -> {
            throw new IOException("disk is gone");
        });
        assertQueryFails("CALL system.vacuum('test', 'failing')", "Cannot delete old files in .*disk is gone. The table is intact; run vacuum again.");
        assertQuery("SELECT operation_parameters['status'], operation_metrics['numDeletedFiles'] FROM \"failing$history\" WHERE version = 2", "VALUES ('FAILED', '1000')");
        assertThat(vacuum(table, "NULL")).containsExactly("1000");
    }

    @Test
    void testRefusals()
            throws IOException
    {
        OutsideWriter table = create("refused", "(n bigint)");
        table.createFile("stray");
        table.age(ofDays(8));
        List<String> forms = List.of("CALL system.vacuum(%s)", "SELECT * FROM TABLE(system.vacuum_plan(%s))");

        for (String form : forms) {
            assertQueryFails(form.formatted("'test', 'refused', '143h'"), "Cannot vacuum test.refused: the retention 143h is shorter than the minimum of 6.00d.*");
            for (String retention : List.of("7", "-1d", "", "a week")) {
                assertQueryFails(form.formatted("'test', 'refused', '%s'".formatted(retention)), "Invalid retention '%s'. Give a duration .*".formatted(retention));
            }
            assertQueryFails(form.formatted("'test', 'missing'"), "Table 'test.missing' not found");
            assertQueryFails(form.formatted("'test', NULL"), "schema_name and table_name must name a table.*");
        }
        assertAccessDenied("CALL system.vacuum('test', 'refused')", "Cannot insert into table .*refused", privilege("refused", INSERT_TABLE));
        assertAccessDenied("CALL system.vacuum('TEST', 'Refused')", "Cannot delete from table .*refused", privilege("refused", DELETE_TABLE));
        table.commit(List.of(new Protocol(1, 7, Optional.empty(), Optional.of(List.of("sideFiles")))));
        forms.forEach(form -> assertQueryFails(form.formatted("'test', 'refused'"), ".*it needs the Delta feature sideFiles.*"));
        assertThat(dataFiles(table)).containsExactly("stray");
    }

    @Test
    void testExpiredLogGoesWithTheNextCheckpoint()
            throws IOException
    {
        OutsideWriter table = create("short_log", "WITH (checkpoint_interval = 2) AS SELECT 0 n");
        table.configure(TableProperties.LOG_RETENTION, "interval 3 days");
        insertTwice("short_log");
        table.age(ofDays(2));
        insertTwice("short_log");
        assertQuery("SELECT min(version) FROM \"short_log$history\"", "VALUES 0");

        table.age(ofDays(2));
        insertTwice("short_log");
        assertQuery("SELECT min(version), max(version) FROM \"short_log$history\"", "VALUES (2, 7)");
        assertQuery("SELECT sum(n) FROM short_log FOR VERSION AS OF 2", "VALUES 1");
        assertQuery("SELECT sum(n) FROM short_log", "VALUES 6");
    }

    private void insertTwice(String table)
    {
        assertUpdate("INSERT INTO %s VALUES 1".formatted(table), 1);
        assertUpdate("INSERT INTO %s VALUES 1".formatted(table), 1);
    }

    private OutsideWriter create(String table, String definition)
    {
        computeActual("CREATE TABLE \"%s\" %s".formatted(table, definition));
        return new OutsideWriter(getQueryRunner(), table);
    }

    private Session anyRetention()
    {
        return Session.builder(getSession()).setCatalogSessionProperty(CATALOG, "vacuum_min_retention", "0s").build();
    }

    private Set<String> vacuum(OutsideWriter table, String retention)
    {
        return vacuum(anyRetention(), table, retention);
    }

    /**
     * Returns the files that went, which must be those that the dry run named.
     */
    private Set<String> vacuum(Session session, OutsideWriter table, String retention)
    {
        String arguments = "'test', '%s', %s".formatted(table.directory().getFileName(), retention);
        Set<String> deleted = new HashSet<>(TableDirectories.files(table.directory()));
        List<String> planned = computeActual(session, "SELECT path FROM TABLE(system.vacuum_plan(%s))".formatted(arguments)).getOnlyColumn()
                .map(path -> ((String) path).replace("file://%s/".formatted(table.directory()), ""))
                .toList();
        assertThat(TableDirectories.files(table.directory())).containsExactlyInAnyOrderElementsOf(deleted);
        assertUpdate(session, "CALL system.vacuum(%s)".formatted(arguments));
        TableDirectories.files(table.directory()).forEach(deleted::remove);
        assertThat(planned).containsExactlyInAnyOrderElementsOf(deleted);
        return deleted;
    }

    private static Set<String> dataFiles(OutsideWriter table)
    {
        return TableDirectories.files(table.directory()).stream().filter(file -> !file.startsWith("_delta_log/")).collect(toImmutableSet());
    }

    private static AddFile at(String path, AddFile file)
    {
        return new AddFile(path, Map.of(), file.size(), 0, true, file.stats(), Map.of(), Optional.empty(), OptionalLong.empty(), OptionalLong.empty(), Optional.empty());
    }
}
