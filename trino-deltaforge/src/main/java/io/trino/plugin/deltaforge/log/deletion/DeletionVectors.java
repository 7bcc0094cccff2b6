package io.trino.plugin.deltaforge.log.deletion;

import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import io.trino.plugin.deltaforge.log.action.DeletionVectorDescriptor;
import io.trino.plugin.deltaforge.log.action.LogPaths;
import io.trino.spi.TrinoException;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.zip.CRC32;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_BAD_DATA;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static java.util.Objects.requireNonNullElse;

public final class DeletionVectors
{
    private static final int FILE_VERSION = 1;
    private static final int UUID_LENGTH = 20;
    // A bit for each of 2 billion rows
    private static final int MAX_BYTES = 256 * 1024 * 1024;
    // Past this, a request for the file's length costs less than a buffer that the log made too large
    private static final int TRUSTED_BYTES = 4 * 1024 * 1024;

    private DeletionVectors() {}

    /**
     * The positions of the deleted rows, counted from the start of the data file.
     */
    public static Roaring64NavigableMap read(TrinoFileSystem fileSystem, Location table, DeletionVectorDescriptor vector)
    {
        Optional<Location> file = location(table, vector);
        byte[] record = file.map(location -> readRecord(fileSystem, location, vector)).orElse(null);
        try {
            byte[] payload = record == null ? Z85.decode(vector.pathOrInlineDv()).array() : payload(ByteBuffer.wrap(record), vector.sizeInBytes());
            Roaring64NavigableMap rows = VectorBytes.deserialize(payload);
            checkArgument(rows.getLongCardinality() == vector.cardinality(), "it has %s rows, and the log says %s", rows.getLongCardinality(), vector.cardinality());
            if (record == null) {
                // An inline vector has no checksum
                checkArgument(vector.cardinality() <= (long) MAX_BYTES * Byte.SIZE, "it has %s rows", vector.cardinality());
                VectorBytes.checkOrder(rows);
            }
            return rows;
        }
        catch (IOException | RuntimeException e) {
            throw damaged(file.orElse(table), e);
        }
    }

    /**
     * The file that holds the vector, unless it is inline.
     */
    public static Optional<Location> location(Location table, DeletionVectorDescriptor vector)
    {
        String text = vector.pathOrInlineDv();
        try {
            return switch (vector.storageType()) {
                case "i" -> Optional.empty();
                case "p" -> Optional.of(LogPaths.resolve(table, text));
                case "u" -> {
                    int prefixLength = text.length() - UUID_LENGTH;
                    checkArgument(prefixLength >= 0, "its name is too short");
                    ByteBuffer uuid = Z85.decode(text.substring(prefixLength));
                    Location directory = prefixLength == 0 ? table : table.appendPath(text.substring(0, prefixLength));
                    yield Optional.of(directory.appendPath("deletion_vector_%s.bin".formatted(new UUID(uuid.getLong(), uuid.getLong()))));
                }
                default -> throw new IllegalArgumentException("its storage type is '%s'".formatted(vector.storageType()));
            };
        }
        catch (IllegalArgumentException e) {
            throw damaged(table, e);
        }
    }

    /**
     * Writes the vectors into one new file, and returns their descriptors in the same order.
     */
    public static List<DeletionVectorDescriptor> write(TrinoFileSystem fileSystem, Location table, List<Roaring64NavigableMap> vectors)
    {
        UUID uuid = UUID.randomUUID();
        String name = Z85.encode(ByteBuffer.allocate(16).putLong(uuid.getMostSignificantBits()).putLong(uuid.getLeastSignificantBits()).flip());
        Location file = location(table, new DeletionVectorDescriptor("u", name, OptionalInt.empty(), 0, 0)).orElseThrow();
        List<DeletionVectorDescriptor> descriptors = new ArrayList<>();
        try (DataOutputStream output = new DataOutputStream(fileSystem.newOutputFile(file).create())) {
            output.writeByte(FILE_VERSION);
            for (Roaring64NavigableMap rows : vectors) {
                byte[] payload = VectorBytes.serialize(rows);
                if (payload.length > MAX_BYTES) {
                    throw new IOException("a vector has %s bytes, and the limit is %s. Optimize the table into smaller files first".formatted(payload.length, MAX_BYTES));
                }
                descriptors.add(new DeletionVectorDescriptor("u", name, OptionalInt.of(output.size()), payload.length, rows.getLongCardinality()));
                output.writeInt(payload.length);
                output.write(payload);
                output.writeInt(checksum(payload));
            }
        }
        catch (IOException e) {
            throw new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot write deletion vector file %s: %s".formatted(file, e.getMessage()), e);
        }
        return List.copyOf(descriptors);
    }

    private static byte[] readRecord(TrinoFileSystem fileSystem, Location file, DeletionVectorDescriptor vector)
    {
        if (vector.sizeInBytes() > MAX_BYTES) {
            throw damaged(file, new IllegalArgumentException("the log gives it %s bytes, and the limit is %s".formatted(vector.sizeInBytes(), MAX_BYTES)));
        }
        TrinoInputFile inputFile = fileSystem.newInputFile(file);
        try (TrinoInput input = inputFile.newInput()) {
            if (vector.sizeInBytes() > TRUSTED_BYTES && vector.sizeInBytes() > inputFile.length()) {
                throw damaged(file, new IllegalArgumentException("the log gives it %s bytes, more than the file has".formatted(vector.sizeInBytes())));
            }
            return input.readFully(vector.offset().orElse(0), vector.sizeInBytes() + 2 * Integer.BYTES).getBytes();
        }
        catch (IOException e) {
            throw new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot read deletion vector file %s: %s".formatted(file, e.getMessage()), e);
        }
    }

    private static byte[] payload(ByteBuffer record, int size)
    {
        checkArgument(record.getInt() == size, "its length is not what the log says");
        byte[] payload = new byte[size];
        record.get(payload);
        checkArgument(record.getInt() == checksum(payload), "its checksum is wrong");
        return payload;
    }

    private static int checksum(byte[] payload)
    {
        CRC32 crc = new CRC32();
        crc.update(payload);
        return (int) crc.getValue();
    }

    private static TrinoException damaged(Location location, Exception cause)
    {
        return new TrinoException(DELTAFORGE_BAD_DATA, "A deletion vector in %s is damaged: %s".formatted(location, requireNonNullElse(cause.getMessage(), "it ends too early")), cause);
    }
}
