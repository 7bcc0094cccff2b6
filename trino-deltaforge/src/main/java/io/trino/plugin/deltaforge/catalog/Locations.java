package io.trino.plugin.deltaforge.catalog;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.deltaforge.storage.FileTree;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaTableName;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

import static io.trino.plugin.deltaforge.storage.FileTree.LOG;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/**
 * The directories of schemas and tables, as users and other engines spell them.
 */
public final class Locations
{
    private static final CharMatcher SLASH = CharMatcher.is('/');
    private static final Pattern LOCAL = Pattern.compile("(file://|file:(?!//)|(?!//))(?<path>/\\P{Cntrl}*)");
    // Only Azure has a name before the @. Anything else there is a credential, as is a query.
    private static final Pattern REMOTE = Pattern.compile("((?!file:)[a-z0-9]+://|(abfs|wasb)s?://[a-z0-9$-]+@)[\\w.-]+(:\\d{1,5})?/[^?]*");
    private static final Set<String> RESERVED_NAMES = ImmutableSet.of(".", "..", LOG);

    private Locations() {}

    /**
     * Gives one directory one spelling. The error does not repeat the text, which may hold a password.
     *
     * @param subject names the text in the error
     */
    public static Location parse(String text, ErrorCodeSupplier code, String subject)
    {
        return tryParse(text).orElseThrow(() -> new TrinoException(code, "%s must be an absolute path or a URI such as s3://bucket/directory, without credentials and with no part named '.', '..' or '%s'".formatted(subject, LOG)));
    }

    static Optional<Location> tryParse(String text)
    {
        Matcher local = LOCAL.matcher(text);
        String uri = local.matches() ? "file://" + SLASH.collapseFrom(local.group("path") + "/", '/') : SLASH.trimTrailingFrom(text) + "/";
        if (!local.matches() && !REMOTE.matcher(uri).matches()) {
            return Optional.empty();
        }
        Location directory = Location.of(uri);
        if (Splitter.on('/').splitToStream(directory.path()).anyMatch(RESERVED_NAMES::contains)) {
            return Optional.empty();
        }
        // Only a root ends in a slash
        return Optional.of(directory.path().isEmpty() ? directory : Location.of(SLASH.trimTrailingFrom(uri)));
    }

    /**
     * The directories above one, from the root down.
     */
    static List<Location> ancestors(Location location)
    {
        String text = location.toString();
        return IntStream.range(text.length() - location.path().length() - 1, text.length() - 1)
                .filter(index -> text.charAt(index) == '/')
                .mapToObj(index -> Location.of(text.substring(0, index + 1)))
                .toList();
    }

    /**
     * Whether the second is the first or lies in it. One store has several schemes, so they do not count.
     */
    static boolean contains(Location outer, Location inner)
    {
        return outer.userInfo().equals(inner.userInfo())
                && outer.host().equals(inner.host())
                && (outer.path().isEmpty() || (inner.path() + "/").startsWith(outer.path() + "/"));
    }

    static boolean isSame(Location first, Location second)
    {
        return contains(first, second) && contains(second, first);
    }

    static void checkNoNestedTable(TrinoFileSystem fileSystem, SchemaTableName dropped, Location location)
            throws IOException
    {
        new FileTree(fileSystem, location).find(path -> path.contains("/" + LOG + "/")).ifPresent(file -> {
            throw new TrinoException(NOT_SUPPORTED, "Cannot drop %s: another table is nested in %s (%s). Move that table first.".formatted(dropped, location, file));
        });
    }
}
