package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.local.DeltaLog;
import io.trino.plugin.deltaforge.product.local.LocalSpark;

import java.nio.file.Path;

/**
 * A directory in the warehouse. Its text form is its name in either Trino server.
 */
record Table(Path path)
{
    String schema()
    {
        return path.getParent().getFileName().toString();
    }

    String name()
    {
        return path.getFileName().toString();
    }

    String sparkName()
    {
        return LocalSpark.table(path);
    }

    String locationLiteral()
    {
        return "'file://%s'".formatted(path.toString().replace("'", "''"));
    }

    DeltaLog log()
    {
        return new DeltaLog(path);
    }

    @Override
    public String toString()
    {
        return schema() + "." + name();
    }
}
