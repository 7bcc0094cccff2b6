package io.trino.plugin.deltaforge.log.table;

import com.google.errorprone.annotations.FormatMethod;
import io.trino.plugin.deltaforge.log.action.Protocol;
import io.trino.spi.TrinoException;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_UNSUPPORTED_FEATURE;
import static io.trino.plugin.deltaforge.log.action.Protocol.READER_WITH_FEATURES;
import static io.trino.plugin.deltaforge.log.action.Protocol.WRITER_WITH_FEATURES;
import static io.trino.plugin.deltaforge.log.table.TableFeature.APPEND_ONLY;
import static io.trino.plugin.deltaforge.log.table.TableFeature.COLUMN_MAPPING;
import static java.lang.Math.max;
import static java.util.Locale.ENGLISH;

/**
 * Reads {@link TableFeature} to check a protocol or to raise it.
 */
final class Protocols
{
    static final Protocol INITIAL = new Protocol(1, 2, Optional.empty(), Optional.empty());

    private static final int READER_WITH_COLUMN_MAPPING = 2;

    private Protocols() {}

    /**
     * It is enough that the protocol tells either readers or writers.
     */
    static boolean supports(Protocol protocol, TableFeature feature)
    {
        if (feature == COLUMN_MAPPING && protocol.minReaderVersion() == READER_WITH_COLUMN_MAPPING) {
            return true;
        }
        if (protocol.minWriterVersion() < WRITER_WITH_FEATURES) {
            return feature.writerVersion() <= protocol.minWriterVersion();
        }
        return names(protocol.writerFeatures(), feature) || names(protocol.readerFeatures(), feature);
    }

    static void checkReadable(Protocol protocol)
    {
        if (protocol.minReaderVersion() > READER_WITH_FEATURES) {
            throw unsupported("Cannot read the table: it needs Delta reader version %s, and this connector has version %s.", protocol.minReaderVersion(), READER_WITH_FEATURES);
        }
        checkKnown("read", protocol.readerFeatures().orElse(List.of()).stream());
    }

    static void checkWritable(TableDefinition table, WriteKind kind)
    {
        Protocol protocol = table.protocol();
        if (protocol.minWriterVersion() > WRITER_WITH_FEATURES) {
            throw unsupported("Cannot write to the table: it needs Delta writer version %s, and this connector has version %s.", protocol.minWriterVersion(), WRITER_WITH_FEATURES);
        }
        checkKnown("write to", listed(protocol));
        for (TableFeature feature : TableFeature.values()) {
            if (feature.refuses(kind) && table.uses(feature)) {
                throw feature == APPEND_ONLY
                        ? unsupported("Cannot delete or change rows: the table is append-only (feature appendOnly). Set its property append_only (%s) to false first.", TableProperties.APPEND_ONLY)
                        : unsupported("Cannot %s the table: it uses the Delta feature %s, which this connector cannot honour for that. Use the engine that turned the feature on, or turn it off there.", verb(kind), feature.logName());
            }
        }
        String formats = table.properties().values().getOrDefault(TableProperties.UNIVERSAL_FORMATS, "");
        if (!formats.isBlank()) {
            throw unsupported("Cannot write to the table: its %s metadata would go stale (property %s). Use the engine that keeps that metadata.", formats.toLowerCase(ENGLISH), TableProperties.UNIVERSAL_FORMATS);
        }
    }

    /**
     * The protocol that a changed table needs.
     *
     * @param usedBefore a feature that was turned on without the protocol's support stays without effect
     */
    static Protocol neededBy(TableDefinition table, Predicate<TableFeature> usedBefore)
    {
        List<TableFeature> used = Arrays.stream(TableFeature.values()).filter(feature -> feature.followsUse() && feature.isUsedBy(table)).toList();
        Protocol raised = raise(table.protocol(), used.stream().filter(feature -> table.supports(feature) || !usedBefore.test(feature)).toList());
        if (table.protocol().minWriterVersion() == WRITER_WITH_FEATURES || raised.minWriterVersion() != WRITER_WITH_FEATURES) {
            return raised;
        }
        // Once a protocol lists features, Spark refuses to read a table that uses one more
        for (TableFeature feature : used) {
            if (!supports(raised, feature) && !feature.describesColumns()) {
                throw unsupported("Cannot raise the table's protocol: a property turns on the Delta feature %s, which the protocol lacks, and Spark would then refuse the table. Turn that property off first.", feature.logName());
            }
        }
        return raise(raised, used);
    }

    /**
     * The lowest protocol that keeps all that the given one declares and adds the features.
     */
    private static Protocol raise(Protocol protocol, Collection<TableFeature> features)
    {
        List<TableFeature> added = features.stream().filter(feature -> !declares(protocol, feature)).toList();
        if (added.isEmpty()) {
            return protocol;
        }
        int reader = protocol.minReaderVersion();
        int writer = protocol.minWriterVersion();
        for (TableFeature feature : added) {
            writer = max(writer, feature.writerVersion());
            if (feature.concernsReaders()) {
                reader = max(reader, feature == COLUMN_MAPPING ? READER_WITH_COLUMN_MAPPING : READER_WITH_FEATURES);
            }
        }
        if (writer < WRITER_WITH_FEATURES) {
            return new Protocol(writer >= COLUMN_MAPPING.writerVersion() ? READER_WITH_COLUMN_MAPPING : reader, writer, Optional.empty(), Optional.empty());
        }
        Stream<String> kept = protocol.minWriterVersion() == WRITER_WITH_FEATURES
                ? listed(protocol)
                : Arrays.stream(TableFeature.values()).filter(feature -> declares(protocol, feature)).map(TableFeature::logName);
        List<String> writerFeatures = Stream.concat(kept, added.stream().map(TableFeature::logName)).distinct().toList();
        List<String> readerFeatures = writerFeatures.stream().filter(name -> TableFeature.named(name).filter(TableFeature::concernsReaders).isPresent()).toList();
        return new Protocol(reader, writer, reader == READER_WITH_FEATURES ? Optional.of(readerFeatures) : Optional.empty(), Optional.of(writerFeatures));
    }

    /**
     * Whether all who must know of the feature are told. Writer version 6 implies column mapping, for one, but only beside reader version 2.
     */
    private static boolean declares(Protocol protocol, TableFeature feature)
    {
        boolean toWriters = protocol.minWriterVersion() < WRITER_WITH_FEATURES ? feature.writerVersion() <= protocol.minWriterVersion() : names(protocol.writerFeatures(), feature);
        boolean toReaders = protocol.minReaderVersion() == READER_WITH_COLUMN_MAPPING ? feature == COLUMN_MAPPING : names(protocol.readerFeatures(), feature);
        return toWriters && (toReaders || !feature.concernsReaders());
    }

    private static boolean names(Optional<List<String>> list, TableFeature feature)
    {
        return list.stream().flatMap(List::stream).map(TableFeature::named).anyMatch(Optional.of(feature)::equals);
    }

    private static Stream<String> listed(Protocol protocol)
    {
        return Stream.of(protocol.writerFeatures(), protocol.readerFeatures()).flatMap(Optional::stream).flatMap(List::stream).distinct();
    }

    private static void checkKnown(String verb, Stream<String> features)
    {
        List<String> unknown = features.filter(name -> TableFeature.named(name).isEmpty()).toList();
        if (!unknown.isEmpty()) {
            throw unsupported("Cannot %s the table: it needs the Delta feature %s, which this connector does not support. Use the engine that added the feature, or drop the feature there.", verb, String.join(" and ", unknown));
        }
    }

    private static String verb(WriteKind kind)
    {
        return switch (kind) {
            case APPEND -> "insert into";
            case DELETE -> "delete from";
            case UPDATE -> "update";
            case REWRITE -> "optimize";
            case METADATA -> "change";
        };
    }

    @FormatMethod
    private static TrinoException unsupported(String message, Object... arguments)
    {
        return new TrinoException(DELTAFORGE_UNSUPPORTED_FEATURE, message.formatted(arguments));
    }
}
