package io.trino.plugin.deltaforge.vacuum;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.airlift.units.Duration;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.WriteKind;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.session.PropertyMetadata;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

import static io.trino.plugin.base.session.PropertyMetadataUtil.durationProperty;
import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * Settles how far back a vacuum keeps files, from its argument, the table, the session and the catalog.
 */
public final class VacuumRetention
        implements SessionPropertiesProvider
{
    private static final String MIN_RETENTION = "vacuum_min_retention";

    private final VacuumConfig config;

    /**
     * All times are in milliseconds.
     *
     * @param now taken before the table is read
     * @param uncommitted for files that no commit names; never shorter than the retention
     */
    public record Window(long now, long retention, long uncommitted)
    {
        Instant start()
        {
            return Instant.ofEpochMilli(now - retention);
        }

        Instant uncommittedStart()
        {
            return Instant.ofEpochMilli(now - uncommitted);
        }
    }

    @Inject
    VacuumRetention(VacuumConfig config)
    {
        this.config = requireNonNull(config, "config is null");
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties()
    {
        return ImmutableList.of(durationProperty(MIN_RETENTION, "Shortest retention that vacuum accepts", config.getMinRetention(), false));
    }

    /**
     * Also refuses a table with a feature that we do not know, since it may need files that we would take for garbage.
     */
    public Window resolve(ConnectorSession session, SchemaTableName table, TableDefinition definition, Optional<String> requested)
    {
        definition.checkWritable(WriteKind.METADATA);
        Duration minimum = session.getProperty(MIN_RETENTION, Duration.class);
        long retention = requested.map(VacuumRetention::parse).orElseGet(() -> Math.max(millis(minimum), definition.properties().deletedFileRetention().toMillis()));
        if (retention < millis(minimum)) {
            throw new TrinoException(INVALID_PROCEDURE_ARGUMENT, "Cannot vacuum %s: the retention %s is shorter than the minimum of %s, and running queries may still need the files. Give a longer one, or lower the session property %s or the catalog's delta.vacuum.min-retention.".formatted(table, requested.orElseThrow(), minimum, MIN_RETENTION));
        }
        return new Window(session.getStart().toEpochMilli(), retention, Math.max(retention, millis(config.getUncommittedFileRetention())));
    }

    private static long parse(String text)
    {
        try {
            return millis(Duration.valueOf(text));
        }
        catch (IllegalArgumentException e) {
            throw new TrinoException(INVALID_PROCEDURE_ARGUMENT, "Invalid retention '%s'. Give a duration such as '7d' or '36h'; the units are ms, s, m, h and d.".formatted(text), e);
        }
    }

    // Saturates, where Duration.toMillis would fail
    private static long millis(Duration duration)
    {
        return Math.round(duration.getValue(MILLISECONDS));
    }
}
