package io.trino.plugin.deltaforge.security;

import com.google.inject.Binder;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.trino.plugin.base.security.AllowAllSecurityModule;
import io.trino.plugin.base.security.ConnectorAccessControlModule;
import io.trino.plugin.base.security.FileBasedAccessControlModule;
import io.trino.plugin.base.security.ReadOnlySecurityModule;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.util.Modules.EMPTY_MODULE;

public final class SecurityModule
        extends AbstractConfigurationAwareModule
{
    @Override
    protected void setup(Binder binder)
    {
        install(new ConnectorAccessControlModule());
        install(switch (buildConfigObject(SecurityConfig.class).getSecurity()) {
            case ALLOW_ALL -> new AllowAllSecurityModule();
            case READ_ONLY -> new ReadOnlySecurityModule();
            case FILE -> new FileBasedAccessControlModule();
            // A catalog without access control leaves grants, roles and owners to the server
            case SYSTEM -> EMPTY_MODULE;
        });
        binder.bind(ColumnPrivacy.class).in(SINGLETON);
    }
}
