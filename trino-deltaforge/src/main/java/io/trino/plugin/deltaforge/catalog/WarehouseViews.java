package io.trino.plugin.deltaforge.catalog;

import com.google.common.collect.ImmutableList;
import io.airlift.json.JsonCodec;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoInputStream;
import io.trino.filesystem.TrinoOutputFile;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.ViewNotFoundException;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.List;
import java.util.Optional;

import static io.airlift.json.JsonCodec.jsonCodec;
import static io.trino.plugin.deltaforge.catalog.WarehouseTree.checkName;
import static io.trino.plugin.deltaforge.catalog.WarehouseTree.failure;
import static io.trino.plugin.deltaforge.catalog.WarehouseTree.isValidName;
import static io.trino.spi.StandardErrorCode.INVALID_VIEW;
import static io.trino.spi.StandardErrorCode.TABLE_ALREADY_EXISTS;

/**
 * The views of a warehouse: one JSON file each, in a directory of the schema whose name no table can have.
 */
record WarehouseViews(WarehouseTree tree)
{
    static final String DIRECTORY = ".views";

    private static final JsonCodec<ConnectorViewDefinition> CODEC = jsonCodec(ConnectorViewDefinition.class);

    List<SchemaTableName> list(String schema)
    {
        Optional<Location> directory = tree.findSchema(schema);
        if (directory.isEmpty()) {
            return ImmutableList.of();
        }
        try {
            ImmutableList.Builder<SchemaTableName> views = ImmutableList.builder();
            FileIterator files = tree.fileSystem().listFiles(directory.get().appendPath(DIRECTORY));
            while (files.hasNext()) {
                String name = files.next().location().fileName();
                if (isValidName(name)) {
                    views.add(new SchemaTableName(schema, name));
                }
            }
            return views.build();
        }
        catch (IOException e) {
            throw failure("list the views of schema " + schema, e);
        }
    }

    Optional<ConnectorViewDefinition> find(SchemaTableName view)
    {
        return tree.findSchema(view.getSchemaName())
                .filter(_ -> isValidName(view.getTableName()))
                .flatMap(schema -> read(view, file(schema, view)));
    }

    void create(SchemaTableName view, ConnectorViewDefinition definition, boolean replace)
    {
        checkName(view.getTableName());
        Location schema = tree.schema(view.getSchemaName());
        if (tree.findTable(schema, view.getTableName()).isPresent()) {
            throw new TrinoException(TABLE_ALREADY_EXISTS, "Table already exists: '%s'".formatted(view));
        }
        TrinoOutputFile file = tree.fileSystem().newOutputFile(file(schema, view));
        try {
            if (replace) {
                file.createOrOverwrite(CODEC.toJsonBytes(definition));
            }
            else {
                file.createExclusive(CODEC.toJsonBytes(definition));
            }
        }
        catch (FileAlreadyExistsException e) {
            throw new TrinoException(TABLE_ALREADY_EXISTS, "View already exists: '%s'".formatted(view), e);
        }
        catch (IOException e) {
            throw failure("create view " + view, e);
        }
    }

    /**
     * If it is interrupted, the view has both names.
     */
    void rename(SchemaTableName source, SchemaTableName target)
    {
        create(target, find(source).orElseThrow(() -> new ViewNotFoundException(source)), false);
        drop(source);
    }

    void drop(SchemaTableName view)
    {
        checkName(view.getTableName());
        try {
            tree.fileSystem().deleteFile(file(tree.schema(view.getSchemaName()), view));
        }
        catch (IOException e) {
            throw failure("drop view " + view, e);
        }
    }

    private Optional<ConnectorViewDefinition> read(SchemaTableName view, Location file)
    {
        try (TrinoInputStream input = tree.fileSystem().newInputFile(file).newStream()) {
            return Optional.of(CODEC.fromJson(input.readAllBytes()));
        }
        catch (FileNotFoundException _) {
            return Optional.empty();
        }
        catch (IOException e) {
            throw failure("read view " + view, e);
        }
        catch (IllegalArgumentException e) {
            throw new TrinoException(INVALID_VIEW, "Cannot read view %s: %s is damaged. Delete the file and create the view again.".formatted(view, file), e);
        }
    }

    private static Location file(Location schema, SchemaTableName view)
    {
        return schema.appendPath(DIRECTORY).appendPath(view.getTableName());
    }
}
