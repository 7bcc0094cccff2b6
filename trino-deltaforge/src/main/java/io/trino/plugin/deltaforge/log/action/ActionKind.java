package io.trino.plugin.deltaforge.log.action;

import com.google.common.collect.Maps;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

public enum ActionKind
{
    COMMIT_INFO("commitInfo", CommitInfo.class),
    PROTOCOL("protocol", Protocol.class),
    METADATA("metaData", Metadata.class),
    DOMAIN("domainMetadata", DomainMetadata.class),
    TRANSACTION("txn", ApplicationTransaction.class),
    SIDECAR("sidecar", Sidecar.class),
    ADD("add", AddFile.class),
    REMOVE("remove", RemoveFile.class),
    CHANGE("cdc", ChangeFile.class);

    private static final Map<String, ActionKind> BY_NAME = Maps.uniqueIndex(Arrays.asList(values()), ActionKind::logName);
    private static final Map<Class<?>, ActionKind> BY_CLASS = Maps.uniqueIndex(Arrays.asList(values()), ActionKind::actionClass);

    private final String logName;
    private final Class<? extends Action> actionClass;

    ActionKind(String logName, Class<? extends Action> actionClass)
    {
        this.logName = logName;
        this.actionClass = actionClass;
    }

    public static ActionKind of(Action action)
    {
        return BY_CLASS.get(action.getClass());
    }

    static Optional<ActionKind> named(String logName)
    {
        return Optional.ofNullable(BY_NAME.get(logName));
    }

    public String logName()
    {
        return logName;
    }

    Class<? extends Action> actionClass()
    {
        return actionClass;
    }
}
