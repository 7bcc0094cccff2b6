package io.trino.plugin.deltaforge.schema;

import com.google.common.collect.ImmutableMap;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

import static java.util.Objects.requireNonNull;

/**
 * A column or a struct field.
 *
 * @param physicalName the name in data files, statistics and partition values; without column mapping, the logical name
 * @param id the Parquet field id, present only under column mapping
 * @param metadata each value as JSON text, so that keys we do not know keep their types
 */
public record DeltaField(String name, DeltaType type, boolean nullable, String physicalName, OptionalInt id, Map<String, String> metadata)
{
    private static final String COMMENT = "comment";

    public DeltaField
    {
        requireNonNull(name, "name is null");
        requireNonNull(type, "type is null");
        requireNonNull(physicalName, "physicalName is null");
        requireNonNull(id, "id is null");
        metadata = ImmutableMap.copyOf(metadata);
    }

    /**
     * A nullable field with no column mapping and no metadata.
     */
    public static DeltaField of(String name, DeltaType type)
    {
        return new DeltaField(name, type, true, name, OptionalInt.empty(), ImmutableMap.of());
    }

    public Optional<String> comment()
    {
        return metadataText(COMMENT);
    }

    public Optional<String> metadataText(String key)
    {
        return Optional.ofNullable(metadata.get(key)).flatMap(SchemaJson::text);
    }

    public DeltaField withType(DeltaType newType)
    {
        return new DeltaField(name, newType, nullable, physicalName, id, metadata);
    }

    public DeltaField withNullable(boolean newNullable)
    {
        return new DeltaField(name, type, newNullable, physicalName, id, metadata);
    }

    public DeltaField withComment(Optional<String> comment)
    {
        return withMetadataText(COMMENT, comment);
    }

    public DeltaField withMetadataText(String key, Optional<String> text)
    {
        return withMetadata(key, text.map(SchemaJson::quote));
    }

    /**
     * Sets a metadata key to some JSON text, or removes it.
     */
    public DeltaField withMetadata(String key, Optional<String> json)
    {
        ImmutableMap.Builder<String, String> changed = ImmutableMap.builder();
        metadata.entrySet().stream().filter(entry -> !entry.getKey().equals(key)).forEach(changed::put);
        json.ifPresent(value -> changed.put(key, value));
        return new DeltaField(name, type, nullable, physicalName, id, changed.buildOrThrow());
    }
}
