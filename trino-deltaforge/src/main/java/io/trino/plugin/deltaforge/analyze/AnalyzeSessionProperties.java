package io.trino.plugin.deltaforge.analyze;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;

import static io.trino.spi.session.PropertyMetadata.booleanProperty;

final class AnalyzeSessionProperties
        implements SessionPropertiesProvider
{
    static final String ENABLED = "extended_statistics_enabled";
    private static final String COLLECT_ON_WRITE = "extended_statistics_collect_on_write";

    private final List<PropertyMetadata<?>> properties;

    @Inject
    AnalyzeSessionProperties(AnalyzeConfig config)
    {
        properties = ImmutableList.of(
                booleanProperty(ENABLED, "Collect distinct-value counts and give them to the optimizer", config.isEnabled(), false),
                booleanProperty(COLLECT_ON_WRITE, "Count distinct values during CREATE TABLE AS and INSERT", config.isCollectOnWrite(), false));
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties()
    {
        return properties;
    }

    static boolean isEnabled(ConnectorSession session)
    {
        return session.getProperty(ENABLED, Boolean.class);
    }

    static boolean isCollectOnWrite(ConnectorSession session)
    {
        return isEnabled(session) && session.getProperty(COLLECT_ON_WRITE, Boolean.class);
    }
}
