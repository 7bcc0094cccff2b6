package io.trino.plugin.deltaforge.log;

import com.google.common.collect.ImmutableMap;
import io.trino.plugin.deltaforge.log.action.Action;
import io.trino.plugin.deltaforge.log.action.ApplicationTransaction;
import io.trino.plugin.deltaforge.log.action.DomainMetadata;
import io.trino.plugin.deltaforge.log.action.Metadata;
import io.trino.plugin.deltaforge.log.action.Protocol;
import io.trino.plugin.deltaforge.log.table.ClusteringKeys;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.spi.TrinoException;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The actions in force at a version, other than those on files.
 */
record TableActions(Optional<Protocol> protocol, Optional<Metadata> metadata, Map<String, DomainMetadata> domains, Map<String, ApplicationTransaction> transactions)
{
    static final TableActions NONE = new TableActions(Optional.empty(), Optional.empty(), ImmutableMap.of(), ImmutableMap.of());

    TableActions apply(List<Action> actions)
    {
        Optional<Protocol> newProtocol = protocol;
        Optional<Metadata> newMetadata = metadata;
        Map<String, DomainMetadata> newDomains = new LinkedHashMap<>(domains);
        Map<String, ApplicationTransaction> newTransactions = new LinkedHashMap<>(transactions);
        for (Action action : actions) {
            switch (action) {
                case Protocol value -> newProtocol = Optional.of(value);
                case Metadata value -> newMetadata = Optional.of(value);
                case DomainMetadata value -> newDomains.compute(value.domain(), (_, _) -> value.removed() ? null : value);
                case ApplicationTransaction value -> newTransactions.put(value.appId(), value);
                default -> {}
            }
        }
        return new TableActions(newProtocol, newMetadata, ImmutableMap.copyOf(newDomains), ImmutableMap.copyOf(newTransactions));
    }

    Optional<String> domain(String name)
    {
        return Optional.ofNullable(domains.get(name)).map(DomainMetadata::configuration);
    }

    boolean defines(TableDefinition definition)
    {
        return protocol.equals(Optional.of(definition.protocol())) && metadata.equals(Optional.of(definition.metadata())) && domain(ClusteringKeys.DOMAIN).equals(definition.clusteringDomain());
    }

    TableDefinition toDefinition(LogStorage storage)
    {
        if (protocol.isEmpty() || metadata.isEmpty()) {
            throw storage.invalidLog("it has no %s action".formatted(protocol.isEmpty() ? "protocol" : "metaData"), null);
        }
        try {
            return new TableDefinition(protocol.get(), metadata.get(), domain(ClusteringKeys.DOMAIN));
        }
        catch (IllegalArgumentException e) {
            throw storage.invalidLog(e.getMessage(), e);
        }
        catch (TrinoException e) {
            throw new TrinoException(e::getErrorCode, "%s: %s".formatted(storage.table(), e.getRawMessage()), e);
        }
    }

    long retainedBytes()
    {
        // The parsed schema is several times its text
        return metadata.map(value -> 6L * value.schemaString().length()).orElse(0L)
                + domains.values().stream().mapToLong(domain -> 200L + domain.configuration().length()).sum()
                + 200L * transactions.size();
    }
}
