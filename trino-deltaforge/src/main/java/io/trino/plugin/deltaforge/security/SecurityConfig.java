package io.trino.plugin.deltaforge.security;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.NotNull;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

import static java.util.regex.Pattern.CASE_INSENSITIVE;
import static java.util.regex.Pattern.DOTALL;
import static java.util.regex.Pattern.UNICODE_CASE;

public class SecurityConfig
{
    public enum Security
    {
        ALLOW_ALL,
        READ_ONLY,
        FILE,
        SYSTEM,
    }

    private Security security = Security.ALLOW_ALL;
    private Optional<String> privateColumns = Optional.empty();
    // The server may hide rows or values from a user without the connector knowing
    private boolean columnRangesEnabled;

    @NotNull
    public Security getSecurity()
    {
        return security;
    }

    @Config("delta.security")
    @ConfigDescription("Access control of this catalog, which applies beside that of the server")
    public SecurityConfig setSecurity(Security security)
    {
        this.security = security;
        return this;
    }

    public Optional<String> getPrivateColumns()
    {
        return privateColumns;
    }

    @Config("deltaforge.private-columns")
    @ConfigDescription("Regular expression for the schema.table.column names whose bounds no query may use")
    public SecurityConfig setPrivateColumns(String privateColumns)
    {
        this.privateColumns = Optional.ofNullable(privateColumns);
        return this;
    }

    public boolean isColumnRangesEnabled()
    {
        return columnRangesEnabled;
    }

    @Config("deltaforge.column-ranges-enabled")
    @ConfigDescription("Tell the optimizer, and so SHOW STATS, the least and the greatest value of each column")
    public SecurityConfig setColumnRangesEnabled(boolean columnRangesEnabled)
    {
        this.columnRangesEnabled = columnRangesEnabled;
        return this;
    }

    @AssertTrue(message = "deltaforge.private-columns must be a regular expression, such as hr\\.staff\\.(salary|born)")
    public boolean isPrivateColumnsValid()
    {
        try {
            privateColumnPattern();
            return true;
        }
        catch (PatternSyntaxException _) {
            return false;
        }
    }

    Optional<Pattern> privateColumnPattern()
    {
        return privateColumns.map(names -> Pattern.compile(names, CASE_INSENSITIVE | UNICODE_CASE | DOTALL));
    }
}
