package io.trino.plugin.deltaforge.log.action;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;

import static java.util.Objects.requireNonNullElse;

/**
 * @param description the table's comment
 * @param partitionColumns logical names
 */
public record Metadata(
        String id,
        Optional<String> name,
        Optional<String> description,
        Format format,
        String schemaString,
        List<String> partitionColumns,
        Map<String, String> configuration,
        OptionalLong createdTime)
        implements Action
{
    public Metadata
    {
        id = requireNonNullElse(id, "");
        format = requireNonNullElse(format, Format.PARQUET);
        // Early writers left the schema out of a table's first version
        schemaString = requireNonNullElse(schemaString, "");
        partitionColumns = ImmutableList.copyOf(requireNonNullElse(partitionColumns, List.of()));
        configuration = ImmutableMap.copyOf(Maps.filterValues(StringMaps.copyOf(configuration), Objects::nonNull));
    }

    public Metadata withSchema(String newSchemaString, List<String> newPartitionColumns)
    {
        return new Metadata(id, name, description, format, newSchemaString, newPartitionColumns, configuration, createdTime);
    }

    public Metadata withConfiguration(Map<String, String> newConfiguration)
    {
        return new Metadata(id, name, description, format, schemaString, partitionColumns, newConfiguration, createdTime);
    }

    public Metadata withDescription(Optional<String> newDescription)
    {
        return new Metadata(id, name, newDescription, format, schemaString, partitionColumns, configuration, createdTime);
    }

    public record Format(String provider, Map<String, String> options)
    {
        public static final Format PARQUET = new Format("parquet", ImmutableMap.of());

        public Format
        {
            provider = requireNonNullElse(provider, "parquet");
            options = StringMaps.copyOf(options);
        }
    }
}
