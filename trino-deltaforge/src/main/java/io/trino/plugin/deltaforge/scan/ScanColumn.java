package io.trino.plugin.deltaforge.scan;

import com.google.common.collect.ImmutableMap;
import io.trino.filesystem.Location;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.schema.TrinoTypes;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.plugin.deltaforge.log.table.TableFeature.ROW_TRACKING;
import static io.trino.plugin.deltaforge.scan.ScanColumn.Source.DATA;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.LONG;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.STRING;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.TIMESTAMP;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.TypeUtils.typeHasNaN;
import static java.util.Objects.requireNonNull;

/**
 * Something that a scan can return for each row: a column, a struct field, or a fact about the row or its file.
 *
 * @param disclosure limited only in the handles that the engine holds, which then differ from those of {@link #of}
 */
public record ScanColumn(FieldPath path, Source source, Disclosure disclosure)
        implements ColumnHandle
{
    public static final ScanColumn PATH = hidden("$path", STRING, Source.PATH);
    public static final ScanColumn FILE_SIZE = hidden("$file_size", LONG, Source.FILE_SIZE);
    public static final ScanColumn FILE_MODIFIED_TIME = hidden("$file_modified_time", TIMESTAMP, Source.FILE_MODIFIED_TIME);
    /**
     * The row's place in its file, counting deleted rows.
     */
    public static final ScanColumn ROW_POSITION = hidden("$row_position", LONG, Source.ROW_POSITION);

    public enum Source
    {
        DATA,
        PARTITION,
        PATH,
        FILE_SIZE,
        FILE_MODIFIED_TIME,
        ROW_POSITION,
        ROW_ID,
        ROW_COMMIT_VERSION,
    }

    public ScanColumn
    {
        requireNonNull(path, "path is null");
        requireNonNull(source, "source is null");
        requireNonNull(disclosure, "disclosure is null");
    }

    public ScanColumn(FieldPath path, Source source)
    {
        this(path, source, Disclosure.RANGE);
    }

    public static ScanColumn of(TableDefinition table, FieldPath path)
    {
        return new ScanColumn(path, table.partitionColumns().contains(path.column()) ? Source.PARTITION : Source.DATA);
    }

    /**
     * The columns of the table's schema, in order.
     */
    public static List<ScanColumn> visibleColumns(TableDefinition table)
    {
        return table.schema().fields().stream()
                .map(field -> of(table, FieldPath.of(field)))
                .collect(toImmutableList());
    }

    /**
     * All that a row takes along to another file: the visible columns, then those of row tracking.
     */
    public static List<ScanColumn> storedColumns(TableDefinition table)
    {
        return Stream.concat(visibleColumns(table).stream(), rowTrackingColumns(table).stream()).collect(toImmutableList());
    }

    /**
     * The visible columns, then the hidden ones whose names they leave free.
     */
    public static List<ScanColumn> allColumns(TableDefinition table)
    {
        Stream<ScanColumn> hidden = Stream.concat(Stream.of(PATH, FILE_SIZE, FILE_MODIFIED_TIME), rowTrackingColumns(table).stream())
                .filter(column -> table.schema().field(column.name()).isEmpty());
        return Stream.concat(visibleColumns(table).stream(), hidden).collect(toImmutableList());
    }

    /**
     * The stable row id and row commit version, or nothing if the table does not track rows.
     * Their physical names are those of the file columns in which a rewrite keeps them.
     */
    public static List<ScanColumn> rowTrackingColumns(TableDefinition table)
    {
        return Stream.of(
                        tracked(table, "$row_id", "delta.rowTracking.materializedRowIdColumnName", Source.ROW_ID),
                        tracked(table, "$row_commit_version", "delta.rowTracking.materializedRowCommitVersionColumnName", Source.ROW_COMMIT_VERSION))
                .flatMap(Optional::stream)
                .collect(toImmutableList());
    }

    public static List<DeltaField> rowTrackingFields(TableDefinition table)
    {
        return rowTrackingColumns(table).stream().map(column -> column.path().column()).toList();
    }

    private static Optional<ScanColumn> tracked(TableDefinition table, String name, String property, Source source)
    {
        return Optional.ofNullable(table.metadata().configuration().get(property))
                .filter(_ -> table.uses(ROW_TRACKING))
                .map(physicalName -> new ScanColumn(FieldPath.of(new DeltaField(name, LONG, true, physicalName, OptionalInt.empty(), ImmutableMap.of())), source));
    }

    private static ScanColumn hidden(String name, DeltaType type, Source source)
    {
        return new ScanColumn(FieldPath.of(DeltaField.of(name, type)), source);
    }

    public ScanColumn with(Disclosure newDisclosure)
    {
        return new ScanColumn(path, source, newDisclosure);
    }

    public String name()
    {
        return path.toString();
    }

    public Type storedType()
    {
        return TrinoTypes.storedType(path.type());
    }

    public boolean inSchema()
    {
        return source == Source.DATA || source == Source.PARTITION;
    }

    /**
     * Whether all rows of a file have one value, which the log gives.
     */
    boolean constantInFile()
    {
        return switch (source) {
            case PARTITION, PATH, FILE_SIZE, FILE_MODIFIED_TIME -> true;
            case DATA, ROW_POSITION, ROW_ID, ROW_COMMIT_VERSION -> false;
        };
    }

    /**
     * Whether choosing files applies a filter on this column in full. NaN and the two zeros are left to the engine.
     */
    boolean enforceable()
    {
        return constantInFile() && !typeHasNaN(storedType()) && disclosure.allows(Disclosure.SKIPPING);
    }

    /**
     * Whether a filter on this column can rule files out.
     */
    public boolean filterable()
    {
        boolean scalar = path.type() instanceof DeltaDecimal || (path.type() instanceof DeltaPrimitive primitive && primitive != DeltaPrimitive.VARIANT);
        return scalar && (source == Source.DATA || constantInFile()) && disclosure.allows(Disclosure.SKIPPING);
    }

    /**
     * The value of a column that is {@link #constantInFile}; may be null.
     */
    Object valueIn(Location table, AddFile file)
    {
        return switch (source) {
            case PARTITION -> file.partitionValue(path.column(), table);
            case PATH -> utf8Slice(file.location(table).toString());
            case FILE_SIZE -> file.size();
            case FILE_MODIFIED_TIME -> LongTimestampWithTimeZone.fromEpochMillisAndFraction(file.modificationTime(), 0, UTC_KEY);
            case DATA, ROW_POSITION, ROW_ID, ROW_COMMIT_VERSION -> throw new IllegalStateException(this + " differs from row to row");
        };
    }

    @Override
    public String toString()
    {
        return name();
    }
}
