package io.trino.plugin.deltaforge.security;

import com.google.inject.Inject;
import io.trino.plugin.base.security.AllowAllAccessControl;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.scan.Disclosure;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.plugin.deltaforge.scan.SqlTypes;
import io.trino.spi.QueryId;
import io.trino.spi.connector.ColumnSchema;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSecurityContext;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.AccessDeniedException;
import io.trino.spi.security.ViewExpression;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/**
 * Decides what one user's queries may take from each column's bounds, which also cover the values hidden from that user.
 * The engine does not tell a connector about the filters and masks of the server's access control, so for those the settings decide.
 */
public final class ColumnPrivacy
{
    // None of the access controls that delta.security offers looks at the transaction
    private static final ConnectorTransactionHandle ANY_TRANSACTION = new ConnectorTransactionHandle() {};

    private final ConnectorAccessControl rules;
    private final SqlTypes types;
    private final Predicate<String> isPrivate;
    private final Disclosure unrestricted;

    @Inject
    ColumnPrivacy(Optional<ConnectorAccessControl> rules, SqlTypes types, SecurityConfig config)
    {
        this.rules = rules.orElseGet(AllowAllAccessControl::new);
        this.types = requireNonNull(types, "types is null");
        isPrivate = config.privateColumnPattern().map(Pattern::asMatchPredicate).orElse(_ -> false);
        unrestricted = config.isColumnRangesEnabled() ? Disclosure.RANGE : Disclosure.SKIPPING;
    }

    /**
     * All columns of the table. Inside a view the session is that of the view's owner, as it is for filters and masks.
     */
    public List<ScanColumn> columns(ConnectorSession session, SchemaTableName table, TableDefinition definition)
    {
        ConnectorSecurityContext user = new ConnectorSecurityContext(ANY_TRANSACTION, session.getIdentity(), QueryId.valueOf(session.getQueryId()));
        List<ScanColumn> columns = ScanColumn.allColumns(definition);
        List<ViewExpression> filters = rules.getRowFilters(user, table);
        Set<String> masked = rules.getColumnMasks(user, table, columns.stream().map(this::schema).toList()).keySet().stream()
                .map(ColumnSchema::getName)
                .collect(toImmutableSet());
        Predicate<String> concealed = name -> masked.contains(name) || isPrivate.test(table + "." + name);
        boolean concealsPaths = definition.partitionColumns().stream()
                .map(column -> column.name().toLowerCase(ENGLISH))
                .anyMatch(concealed.or(name -> !canSelect(user, table, name)));

        return columns.stream()
                .map(column -> column.with(column.equals(ScanColumn.PATH) && concealsPaths ? Disclosure.NOTHING : disclosure(sqlName(column), concealed, filters)))
                .toList();
    }

    private Disclosure disclosure(String column, Predicate<String> concealed, List<ViewExpression> filters)
    {
        if (concealed.test(column)) {
            return Disclosure.ROWS;
        }
        if (filters.isEmpty()) {
            return unrestricted;
        }
        // The engine merges a row filter with the user's own predicates, so only the column tells which of them may skip
        Pattern word = Pattern.compile("(?<!\\w)" + Pattern.quote(column) + "(?!\\w)");
        return filters.stream().anyMatch(filter -> word.matcher(filter.getExpression().toLowerCase(ENGLISH)).find()) ? Disclosure.SKIPPING : Disclosure.ROWS;
    }

    private boolean canSelect(ConnectorSecurityContext user, SchemaTableName table, String column)
    {
        try {
            rules.checkCanSelectFromColumns(user, table, Optional.empty(), Set.of(column));
            return true;
        }
        catch (AccessDeniedException _) {
            return false;
        }
    }

    private ColumnSchema schema(ScanColumn column)
    {
        return ColumnSchema.builder().setName(sqlName(column)).setType(types.of(column)).setHidden(!column.inSchema()).build();
    }

    private static String sqlName(ScanColumn column)
    {
        return column.name().toLowerCase(ENGLISH);
    }
}
