package io.trino.plugin.deltaforge.ddl;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.trino.plugin.deltaforge.log.Operation;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.Transaction;
import io.trino.plugin.deltaforge.log.table.SchemaChanges;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.WriteKind;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaTypes;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ColumnPosition;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/**
 * The statements that change columns and comments. Each is one commit that changes no data, under the name that Spark gives it.
 */
public record AlterTable(Snapshot snapshot)
{
    public void setComment(Optional<String> comment)
    {
        commit(snapshot.definition().withComment(comment), "SET TBLPROPERTIES", ImmutableMap.of("properties", HistoryJson.of(ImmutableMap.of("comment", comment.orElse("")))));
    }

    public void addColumn(ConnectorSession session, ColumnMetadata column, ColumnPosition position)
    {
        DeltaStruct schema = snapshot.definition().schema();
        int index = switch (position) {
            case ColumnPosition.First _ -> 0;
            case ColumnPosition.After(String name) -> schema.field(name).map(field -> schema.fields().indexOf(field) + 1).orElse(schema.fields().size());
            case ColumnPosition.Last _ -> schema.fields().size();
        };
        Transaction transaction = snapshot.newTransaction(WriteKind.METADATA).setDefinition(changes().addColumn(Columns.field(session, column), index));
        if (!column.isNullable() || column.getDefaultValue().isPresent()) {
            if (snapshot.hasFiles()) {
                throw new TrinoException(NOT_SUPPORTED, "Cannot add the column %s with NOT NULL or a default: the table's rows would hold NULL in it. Add it without; a default can be set afterwards.".formatted(column.getName()));
            }
            transaction.readWholeTable();
        }
        transaction.commit(new Operation("ADD COLUMNS", added(List.of(column.getName())), ImmutableMap.of())).versionOrThrow();
    }

    public void addField(List<String> parent, String name, Type type)
    {
        commit(changes().addField(parent, DeltaTypes.field(name, type)), "ADD COLUMNS", added(ImmutableList.<String>builder().addAll(parent).add(name).build()));
    }

    public void drop(List<String> path)
    {
        commit(changes().drop(path), "DROP COLUMNS", ImmutableMap.of("columns", HistoryJson.of(List.of(String.join(".", path)))));
    }

    public void rename(List<String> path, String name)
    {
        List<String> newPath = ImmutableList.<String>builder().addAll(path.subList(0, path.size() - 1)).add(name).build();
        commit(changes().rename(path, name), "RENAME COLUMN", ImmutableMap.of("oldColumnPath", String.join(".", path), "newColumnPath", String.join(".", newPath)));
    }

    public void setType(List<String> path, Type type)
    {
        commitChange(path, changes().setType(path, DeltaTypes.field(String.join(".", path), type).type()));
    }

    public void changeColumn(String name, UnaryOperator<DeltaField> change)
    {
        commitChange(List.of(name), changes().change(List.of(name), change));
    }

    /**
     * Commits nothing if the definition is the old one.
     */
    void commit(TableDefinition changed, String operation, Map<String, String> parameters)
    {
        if (!changed.equals(snapshot.definition())) {
            snapshot.newTransaction(WriteKind.METADATA).setDefinition(changed).commit(new Operation(operation, parameters, ImmutableMap.of())).versionOrThrow();
        }
    }

    private void commitChange(List<String> path, TableDefinition changed)
    {
        commit(changed, "CHANGE COLUMN", ImmutableMap.of("column", HistoryJson.of(named(path))));
    }

    private SchemaChanges changes()
    {
        return new SchemaChanges(snapshot.definition());
    }

    private static Map<String, String> added(List<String> path)
    {
        return ImmutableMap.of("columns", HistoryJson.of(List.of(ImmutableMap.of("column", named(path)))));
    }

    private static Map<String, String> named(List<String> path)
    {
        return ImmutableMap.of("name", String.join(".", path));
    }
}
