package io.trino.plugin.deltaforge.log.action;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

public record DomainMetadata(String domain, String configuration, boolean removed)
        implements Action
{
    public DomainMetadata
    {
        requireNonNull(domain, "domain is null");
        configuration = requireNonNullElse(configuration, "");
    }
}
