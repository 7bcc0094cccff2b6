package io.trino.plugin.deltaforge.admin;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;

public class RegisterTableConfig
{
    private boolean enabled;

    public boolean isEnabled()
    {
        return enabled;
    }

    @Config("delta.register-table-procedure.enabled")
    @ConfigDescription("Let users who may create a table give a name to any table that the catalog's storage holds")
    public RegisterTableConfig setEnabled(boolean enabled)
    {
        this.enabled = enabled;
        return this;
    }
}
