package io.trino.plugin.deltaforge.storage;

import com.google.common.collect.ImmutableSet;
import com.google.inject.Key;
import com.google.inject.Module;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.filesystem.azure.AzureFileSystemFactory;
import io.trino.filesystem.azure.AzureFileSystemModule;
import io.trino.filesystem.gcs.GcsFileSystemFactory;
import io.trino.filesystem.gcs.GcsFileSystemModule;
import io.trino.filesystem.s3.FileSystemS3;
import io.trino.filesystem.s3.S3FileSystemModule;

import java.util.Arrays;
import java.util.Optional;
import java.util.Set;

import static java.util.Locale.ENGLISH;

public enum ObjectStore
{
    S3("s3", "s3a", "s3n"),
    AZURE("abfs", "abfss"),
    GCS("gs");

    private final Set<String> schemes;

    ObjectStore(String... schemes)
    {
        this.schemes = ImmutableSet.copyOf(schemes);
    }

    public static Optional<ObjectStore> of(Location location)
    {
        return location.scheme().flatMap(scheme -> Arrays.stream(values()).filter(store -> store.schemes.contains(scheme)).findFirst());
    }

    /**
     * Whether the location is in an object store, where a request costs far more than the bytes that it carries.
     */
    public static boolean holds(Location location)
    {
        return of(location).isPresent();
    }

    /**
     * The catalog setting that turns the store on.
     */
    public String setting()
    {
        return "fs.%s.enabled".formatted(name().toLowerCase(ENGLISH));
    }

    Module module()
    {
        return switch (this) {
            case S3 -> new S3FileSystemModule();
            case AZURE -> new AzureFileSystemModule();
            case GCS -> new GcsFileSystemModule();
        };
    }

    Key<? extends TrinoFileSystemFactory> factory()
    {
        return switch (this) {
            case S3 -> Key.get(TrinoFileSystemFactory.class, FileSystemS3.class);
            case AZURE -> Key.get(AzureFileSystemFactory.class);
            case GCS -> Key.get(GcsFileSystemFactory.class);
        };
    }
}
