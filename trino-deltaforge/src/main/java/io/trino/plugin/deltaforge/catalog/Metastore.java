package io.trino.plugin.deltaforge.catalog;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.inject.Inject;
import io.trino.metastore.HiveMetastore;
import io.trino.metastore.HiveMetastoreFactory;
import io.trino.metastore.Table;
import io.trino.metastore.TableInfo;
import io.trino.metastore.cache.SharedHiveMetastoreCache.CachingHiveMetastoreFactory;
import io.trino.metastore.cache.SharedHiveMetastoreCache.ImpersonationCachingHiveMetastoreFactory;
import io.trino.plugin.hive.metastore.glue.GlueCache;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

import static io.trino.cache.SafeCaches.buildNonEvictableCache;
import static io.trino.plugin.hive.util.HiveUtil.isHiveSystemSchema;
import static java.util.Objects.requireNonNull;

/**
 * Trino's client for a Hive metastore or Glue, and the caches in front of it.
 */
final class Metastore
{
    private static final Duration QUERY_MEMORY = Duration.ofMinutes(1);

    private final HiveMetastoreFactory clients;
    private final Optional<GlueCache> glueCache;
    // The engine asks about one name several times while it plans a query
    private final Cache<Question<SchemaTableName>, Optional<Table>> entries = buildNonEvictableCache(CacheBuilder.newBuilder().maximumSize(2000).expireAfterWrite(QUERY_MEMORY));
    private final Cache<Question<String>, List<TableInfo>> listings = buildNonEvictableCache(CacheBuilder.newBuilder().maximumSize(100).expireAfterWrite(QUERY_MEMORY));

    // A view runs as its owner, so one query has several users
    private record Question<T>(String queryId, String user, T subject) {}

    @Inject
    Metastore(HiveMetastoreFactory clients, Optional<GlueCache> glueCache)
    {
        this.clients = requireNonNull(clients, "clients is null");
        this.glueCache = requireNonNull(glueCache, "glueCache is null");
    }

    HiveMetastore client(ConnectorSession session)
    {
        return clients.createMetastore(Optional.of(session.getIdentity()));
    }

    Optional<Table> entry(ConnectorSession session, SchemaTableName name)
    {
        return oncePerQuery(entries, session, name, () -> read(session, name));
    }

    List<TableInfo> list(ConnectorSession session, String schema)
    {
        return isHiveSystemSchema(schema) ? List.of() : oncePerQuery(listings, session, schema, () -> client(session).getTables(schema));
    }

    /**
     * Past every cache, for a statement that changes or deletes what the entry stands for.
     */
    Optional<Table> currentEntry(ConnectorSession session, SchemaTableName name)
    {
        forget(name);
        return read(session, name);
    }

    /**
     * Also forgets the listing of its schema.
     */
    void forget(SchemaTableName name)
    {
        glueCache.ifPresent(cache -> {
            cache.invalidateTable(name.getSchemaName(), name.getTableName(), false);
            cache.invalidateTables(name.getSchemaName());
        });
        if (clients instanceof CachingHiveMetastoreFactory shared) {
            shared.getMetastore().invalidateTable(name.getSchemaName(), name.getTableName());
        }
        forgetForEachUser();
    }

    void forgetAll()
    {
        glueCache.ifPresent(GlueCache::flushCache);
        if (clients instanceof CachingHiveMetastoreFactory shared) {
            shared.getMetastore().flushCache();
        }
        forgetForEachUser();
    }

    private void forgetForEachUser()
    {
        if (clients instanceof ImpersonationCachingHiveMetastoreFactory perUser) {
            perUser.flushCache();
        }
    }

    private Optional<Table> read(ConnectorSession session, SchemaTableName name)
    {
        return isHiveSystemSchema(name.getSchemaName()) ? Optional.empty() : client(session).getTable(name.getSchemaName(), name.getTableName());
    }

    private static <T, V> V oncePerQuery(Cache<Question<T>, V> answers, ConnectorSession session, T subject, Supplier<V> ask)
    {
        Question<T> question = new Question<>(session.getQueryId(), session.getUser(), subject);
        V answer = answers.getIfPresent(question);
        if (answer == null) {
            answer = ask.get();
            answers.put(question, answer);
        }
        return answer;
    }
}
