package io.trino.plugin.deltaforge.ddl;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.trino.spi.session.PropertyMetadata.stringProperty;

public final class SchemaProperties
{
    private static final String LOCATION = "location";

    public static final List<PropertyMetadata<?>> ALL = ImmutableList.of(stringProperty(LOCATION, "Directory in which the schema's new tables go", null, false));

    private SchemaProperties() {}

    public static Optional<String> location(Map<String, Object> properties)
    {
        return Optional.ofNullable((String) properties.get(LOCATION));
    }

    public static Map<String, Object> describe(Optional<String> location)
    {
        return location.<Map<String, Object>>map(directory -> ImmutableMap.of(LOCATION, directory)).orElse(ImmutableMap.of());
    }
}
