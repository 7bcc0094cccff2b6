"""Makes the calls with which Superset's SQL Lab shows a schema, and prints the answers as JSON.

Usage: superset_reflection.py URL SCHEMA
"""
import json
import sys

import sqlalchemy as sa


def describe(connection, schema, table):
    inspector = sa.inspect(connection)
    columns = inspector.get_columns(table, schema)
    names = [column["name"] for column in columns]
    # The dialect reports the columns of "t$partitions" as an index, in which Superset looks for the latest partition
    index = [name for found in inspector.get_indexes(table, schema) for name in found["column_names"]]
    latest = {}
    if index:
        order = ", ".join(f"{name} DESC" for name in index)
        latest = connection.execute(sa.text(f'SELECT * FROM {schema}."{table}$partitions" ORDER BY {order} LIMIT 1')).mappings().first() or {}

    preview = sa.select(*map(sa.column, names)).select_from(sa.table(table, schema=schema)).limit(100)
    for name in set(latest) & set(names):
        preview = preview.where(sa.column(name) == latest[name])
    return {
        "columns": [f"{column['name']} {type(column['type']).__name__}" + ("" if column["nullable"] else " NOT NULL") for column in columns],
        "comment": inspector.get_table_comment(table, schema)["text"],
        "keys": inspector.get_pk_constraint(table, schema)["constrained_columns"] + inspector.get_foreign_keys(table, schema),
        "index": index,
        "latest_partition": list(latest.get("partition", [])),
        "preview": sorted(" | ".join(map(str, row)) for row in connection.execute(preview)),
    }


def partitions_shape(connection, schema, table):
    cursor = connection.connection.cursor()
    cursor.execute(f'SELECT * FROM {schema}."{table}$partitions"').fetchall()
    return [f"{column.name} {column.type_code.split('(')[0]}" for column in cursor.description]


def main(url, schema):
    with sa.create_engine(url).connect() as connection:
        inspector = sa.inspect(connection)
        tables = inspector.get_table_names(schema)
        views = inspector.get_view_names(schema)
        json.dump({
            "schemas": inspector.get_schema_names(),
            "tables": tables,
            "views": {view: inspector.get_view_definition(view, schema) for view in views},
            "relations": {name: describe(connection, schema, name) for name in tables + views if inspector.get_columns(name, schema)},
            "partitions_shapes": {name: partitions_shape(connection, schema, name) for name in tables if inspector.get_columns(name, schema)},
        }, sys.stdout, indent=1)


if __name__ == "__main__":
    main(*sys.argv[1:])
