package io.trino.plugin.deltaforge.storage;

import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoOutputFile;
import io.trino.memory.context.AggregatedMemoryContext;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;

import static io.trino.plugin.deltaforge.storage.FileTree.LOG;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.UUID.randomUUID;

/**
 * A local file whose content and name are both on the disk when the write returns, so that no commit can outlive a file that it names.
 */
record DurableOutputFile(Location location, Path path)
        implements TrinoOutputFile
{
    private static final int BUFFER_SIZE = 64 * 1024;
    private static final int MAX_ATTEMPTS = 3;
    private static final String FIRST_COMMIT = "0".repeat(20) + ".json";

    @Override
    public OutputStream create(AggregatedMemoryContext memoryContext)
            throws IOException
    {
        FileOutputStream file = open(path);
        return new BufferedOutputStream(file, BUFFER_SIZE)
        {
            private boolean closed;

            @Override
            public void close()
                    throws IOException
            {
                if (closed) {
                    return;
                }
                closed = true;
                try (file) {
                    flush();
                    file.getFD().sync();
                }
                syncDirectory(path.getParent());
            }
        };
    }

    @Override
    public void createOrOverwrite(byte[] data)
            throws IOException
    {
        publish(data, temporary -> Files.move(temporary, path, ATOMIC_MOVE));
    }

    @Override
    public void createExclusive(byte[] data)
            throws IOException
    {
        // A rename would replace a file of that name; a link fails
        publish(data, temporary -> Files.createLink(path, temporary));
    }

    private void publish(byte[] data, Publisher publisher)
            throws IOException
    {
        Path temporary = path.resolveSibling("." + randomUUID() + ".tmp");
        try {
            try (FileOutputStream file = open(temporary)) {
                file.write(data);
                file.getFD().sync();
            }
            publisher.publish(temporary);
        }
        finally {
            Files.deleteIfExists(temporary);
        }
        syncDirectory(path.getParent());
    }

    private FileOutputStream open(Path file)
            throws IOException
    {
        // A log that was moved or dropped a moment ago must not come back, or a commit in it would succeed and be lost
        boolean needsLog = path.getParent().endsWith(LOG) && !path.endsWith(FIRST_COMMIT);
        for (int attempt = 1; ; attempt++) {
            try {
                if (!needsLog) {
                    createDirectories(path.getParent());
                }
                return new FileOutputStream(Files.createFile(file).toFile());
            }
            catch (FileSystemException e) {
                // A vacuum may have taken the directory while it was still empty
                if (attempt == MAX_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    static void createDirectories(Path directory)
            throws IOException
    {
        if (!Files.isDirectory(directory)) {
            createDirectories(directory.getParent());
            Files.createDirectories(directory);
            syncDirectory(directory.getParent());
        }
    }

    static void syncDirectory(Path directory)
            throws IOException
    {
        try (FileChannel channel = FileChannel.open(directory)) {
            channel.force(true);
        }
    }

    private interface Publisher
    {
        void publish(Path temporary)
                throws IOException;
    }
}
