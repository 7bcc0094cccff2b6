package io.trino.plugin.deltaforge.catalog;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.inject.Inject;
import io.trino.metastore.Column;
import io.trino.metastore.PrincipalPrivileges;
import io.trino.metastore.Table;
import io.trino.plugin.hive.TrinoViewUtil;
import io.trino.plugin.hive.ViewReaderUtil;
import io.trino.plugin.hive.metastore.MetastoreUtil;
import io.trino.spi.NodeVersion;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.ViewNotFoundException;

import java.util.Optional;

import static io.trino.metastore.HiveType.HIVE_STRING;
import static io.trino.metastore.PrincipalPrivileges.NO_PRIVILEGES;
import static io.trino.metastore.StorageFormat.VIEW_STORAGE_FORMAT;
import static io.trino.plugin.hive.HiveMetadata.PRESTO_VIEW_EXPANDED_TEXT_MARKER;
import static io.trino.plugin.hive.TableType.VIRTUAL_VIEW;
import static io.trino.plugin.hive.TrinoViewUtil.createViewProperties;
import static io.trino.plugin.hive.ViewReaderUtil.encodeViewData;
import static io.trino.plugin.hive.ViewReaderUtil.isTrinoView;
import static io.trino.spi.StandardErrorCode.INVALID_VIEW;
import static io.trino.spi.StandardErrorCode.TABLE_ALREADY_EXISTS;
import static java.util.Objects.requireNonNull;

/**
 * Views in the form that Trino's Hive, Iceberg and Delta Lake connectors share.
 */
final class MetastoreViews
{
    private final Metastore metastore;
    private final NodeVersion version;

    @Inject
    MetastoreViews(Metastore metastore, NodeVersion version)
    {
        this.metastore = requireNonNull(metastore, "metastore is null");
        this.version = requireNonNull(version, "version is null");
    }

    Optional<ConnectorViewDefinition> find(ConnectorSession session, SchemaTableName name)
    {
        return metastore.entry(session, name).flatMap(MetastoreViews::decode);
    }

    void create(ConnectorSession session, SchemaTableName name, ConnectorViewDefinition definition, boolean replace)
    {
        // Readers run a view as the owner of its entry, so that must not become whoever sets a comment
        Optional<String> owner = definition.isRunAsInvoker() ? Optional.of(session.getUser()) : definition.getOwner();
        Table view = Table.builder()
                .setDatabaseName(name.getSchemaName())
                .setTableName(name.getTableName())
                .setOwner(owner)
                .setTableType(VIRTUAL_VIEW.name())
                .setDataColumns(ImmutableList.of(new Column("dummy", HIVE_STRING, Optional.empty(), ImmutableMap.of())))
                .setParameters(createViewProperties(session, version.toString(), "deltaforge"))
                .setViewOriginalText(Optional.of(encodeViewData(definition)))
                .setViewExpandedText(Optional.of(PRESTO_VIEW_EXPANDED_TEXT_MARKER))
                .withStorage(storage -> storage.setStorageFormat(VIEW_STORAGE_FORMAT).setLocation(""))
                .build();
        PrincipalPrivileges privileges = owner.map(MetastoreUtil::buildInitialPrivilegeSet).orElse(NO_PRIVILEGES);

        Optional<Table> existing = metastore.currentEntry(session, name);
        if (existing.isEmpty()) {
            metastore.client(session).createTable(view, privileges);
        }
        else if (replace && isTrinoView(existing.get())) {
            metastore.client(session).replaceTable(name.getSchemaName(), name.getTableName(), view, privileges, ImmutableMap.of());
        }
        else {
            throw new TrinoException(TABLE_ALREADY_EXISTS, "%s already exists: '%s'".formatted(isTrinoView(existing.get()) ? "View" : "Table", name));
        }
    }

    void checkExists(ConnectorSession session, SchemaTableName name)
    {
        if (metastore.currentEntry(session, name).filter(ViewReaderUtil::isTrinoView).isEmpty()) {
            throw new ViewNotFoundException(name);
        }
    }

    private static Optional<ConnectorViewDefinition> decode(Table entry)
    {
        try {
            return TrinoViewUtil.getView(entry.getViewOriginalText(), entry.getTableType(), entry.getParameters(), entry.getOwner());
        }
        catch (IllegalArgumentException e) {
            throw new TrinoException(INVALID_VIEW, "Cannot read view %s: its entry is damaged. Delete it in the metastore and create the view again.".formatted(entry.getSchemaTableName()), e);
        }
    }
}
