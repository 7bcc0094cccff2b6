package io.trino.plugin.deltaforge.log.table;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.CharMatcher;
import io.trino.plugin.deltaforge.log.action.Metadata;
import io.trino.plugin.deltaforge.schema.ColumnMappingMode;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.SchemaJson;
import io.trino.spi.TrinoException;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

import static io.trino.plugin.deltaforge.log.table.TableProperties.MAX_COLUMN_ID;
import static io.trino.plugin.deltaforge.schema.SchemaJson.COLUMN_ID;
import static io.trino.plugin.deltaforge.schema.SchemaJson.PHYSICAL_NAME;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.StandardErrorCode.DUPLICATE_COLUMN_NAME;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/**
 * What a schema must satisfy before it goes into the log.
 */
final class SchemaRules
{
    private static final CharMatcher NEEDS_MAPPING = CharMatcher.anyOf(" \t\n,;{}()=");
    private static final List<String> CHANGE_FEED_COLUMNS = List.of("_change_type", "_commit_version", "_commit_timestamp");

    private SchemaRules() {}

    /**
     * Checks the schema and stores it. Under column mapping, each field that has no id gets the next one and a physical name.
     */
    static Metadata store(Metadata metadata, DeltaStruct schema, List<String> partitionNames, Function<DeltaField, String> physicalName)
    {
        TableProperties properties = new TableProperties(metadata.configuration());
        checkNames(schema, properties);
        List<String> partitionColumns = partitionColumns(schema, partitionNames);
        if (properties.mappingMode() == ColumnMappingMode.NONE) {
            return metadata.withSchema(SchemaJson.format(schema), partitionColumns);
        }
        AtomicLong lastId = new AtomicLong(Math.max(properties.maxColumnId(), Fields.all(schema).mapToInt(field -> field.id().orElse(0)).max().orElse(0)));
        DeltaStruct mapped = Fields.transform(schema, field -> field
                .withMetadata(COLUMN_ID, Optional.of(Long.toString(field.id().isPresent() ? field.id().getAsInt() : lastId.incrementAndGet())))
                .withMetadata(PHYSICAL_NAME, Optional.of(TextNode.valueOf(field.id().isPresent() ? field.physicalName() : physicalName.apply(field)).toString())));
        Map<String, String> configuration = new LinkedHashMap<>(metadata.configuration());
        configuration.put(MAX_COLUMN_ID, lastId.toString());
        return metadata.withSchema(SchemaJson.format(mapped), partitionColumns).withConfiguration(configuration);
    }

    private static void checkNames(DeltaStruct schema, TableProperties properties)
    {
        Fields.structs(schema).forEach(struct -> {
            Set<String> names = new HashSet<>();
            for (DeltaField field : struct.fields()) {
                if (!names.add(DeltaStruct.fold(field.name()))) {
                    throw new TrinoException(DUPLICATE_COLUMN_NAME, "The name '%s' is used twice. Delta ignores letter case, so rename one of them.".formatted(field.name()));
                }
                if (!properties.requestsColumnMapping() && NEEDS_MAPPING.matchesAnyOf(field.name())) {
                    throw new TrinoException(NOT_SUPPORTED, "The name '%s' holds a space or one of ,;{}()= and other engines cannot read that. Rename it, or set column_mapping_mode = 'NAME'.".formatted(field.name()));
                }
            }
        });
        for (String name : CHANGE_FEED_COLUMNS) {
            if (properties.changeDataFeedEnabled() && schema.field(name).isPresent()) {
                throw new TrinoException(NOT_SUPPORTED, "The change data feed needs the column name %s for itself. Rename the column, or leave the feed off.".formatted(name));
            }
        }
    }

    private static List<String> partitionColumns(DeltaStruct schema, List<String> names)
    {
        List<String> columns = names.stream().map(name -> partitionColumn(schema, name).name()).toList();
        if (Set.copyOf(columns).size() < columns.size()) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Cannot partition by %s: a column is listed more than once. Name each column once.".formatted(columns));
        }
        if (columns.size() == schema.fields().size()) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "A table needs at least one column that is not a partition column");
        }
        return columns;
    }

    private static DeltaField partitionColumn(DeltaStruct schema, String name)
    {
        DeltaField column = schema.field(name)
                .orElseThrow(() -> new TrinoException(INVALID_TABLE_PROPERTY, "Cannot partition by '%s': the table has no such column".formatted(name)));
        boolean scalar = column.type() instanceof DeltaDecimal || (column.type() instanceof DeltaPrimitive primitive && primitive != DeltaPrimitive.VARIANT && primitive != DeltaPrimitive.VOID);
        if (!scalar) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Cannot partition by '%s': its type is %s. Choose a scalar column.".formatted(name, storedType(column.type())));
        }
        return column;
    }
}
