package io.trino.plugin.deltaforge.catalog;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import jakarta.validation.constraints.Min;

public class BorrowersConfig
{
    private int searchLimit = 200;

    @Min(0)
    public int getSearchLimit()
    {
        return searchLimit;
    }

    @Config("deltaforge.clone-search.max-tables")
    @ConfigDescription("Most other tables that DROP, RENAME and vacuum look at, to spare the files of shallow clones and second names")
    public BorrowersConfig setSearchLimit(int searchLimit)
    {
        this.searchLimit = searchLimit;
        return this;
    }
}
