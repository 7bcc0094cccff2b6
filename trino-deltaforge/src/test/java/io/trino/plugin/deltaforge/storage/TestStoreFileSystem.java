package io.trino.plugin.deltaforge.storage;

import com.google.common.reflect.Reflection;
import io.trino.filesystem.FileEntry;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Against a client with the habits of Trino's for GCS and Azure.
 */
final class TestStoreFileSystem
{
    private static final Location TABLE = Location.of("gs://bucket/table");

    private final Set<String> objects = new ConcurrentSkipListSet<>(Set.of("a", "held", "p=1/", "p=1/b"));
    private final TrinoFileSystem fileSystem = new StoreFileSystem(client(), new ConditionalWrites());

    @Test
    void testFailedDeleteIsReported()
    {
        assertThatThrownBy(() -> fileSystem.deleteFiles(List.of(TABLE.appendPath("held"), TABLE.appendPath("a")))).isInstanceOf(IOException.class).hasMessage("under a hold");
        assertThat(objects).containsExactly("held", "p=1/", "p=1/b");
        assertThatThrownBy(() -> fileSystem.deleteDirectory(TABLE)).isInstanceOf(IOException.class).hasMessage("under a hold");
    }

    @Test
    void testMarkOfADirectoryIsNoFile()
            throws IOException
    {
        new FileTree(fileSystem, TABLE).delete(path -> !path.equals("held"));
        assertThat(objects).containsExactly("held", "p=1/");
    }

    private TrinoFileSystem client()
    {
        return Reflection.newProxy(TrinoFileSystem.class, (_, method, arguments) -> switch (method.getName()) {
            case "listFiles" -> list();
            case "deleteFile" -> delete((Location) arguments[0]);
            // A batch succeeds whatever becomes of its parts
            default -> null;
        });
    }

    private boolean delete(Location file)
    {
        checkState(!file.fileName().equals("held"), "under a hold");
        return objects.remove(file.path().substring("table/".length()));
    }

    private FileIterator list()
    {
        Iterator<String> names = List.copyOf(objects).iterator();
        return new FileIterator()
        {
            @Override
            public boolean hasNext()
            {
                return names.hasNext();
            }

            @Override
            public FileEntry next()
            {
                return new FileEntry(TABLE.appendPath(names.next()), 0, Instant.EPOCH, Optional.empty());
            }
        };
    }
}
