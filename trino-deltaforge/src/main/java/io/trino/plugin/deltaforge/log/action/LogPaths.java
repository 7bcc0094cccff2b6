package io.trino.plugin.deltaforge.log.action;

import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.net.URLDecoder;
import java.util.regex.Pattern;

import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_INVALID_LOG;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Paths in the log are URIs, absolute or relative to the table, while a {@link Location} is plain text.
 */
public final class LogPaths
{
    // A colon is escaped too, or the first segment could pass for a scheme
    private static final Escaper ESCAPER = new PercentEscaper("-._~/=!$&'()*+,;@", false);
    private static final Pattern ABSOLUTE = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*:/");
    private static final Pattern LOCAL_ROOT = Pattern.compile("^(?:file:(?://)?)?/");
    // Old Hadoop clients took their keys from the URI. Ours do not, and a location shows in errors.
    private static final Pattern CREDENTIALS = Pattern.compile("^([^:/]+://)[^/:]*:[^/]*@");
    // A plus is no space here, and some writers leave a percent sign unescaped
    private static final Pattern LITERAL = Pattern.compile("\\+|%(?!\\p{XDigit}{2})");

    private LogPaths() {}

    public static String encode(String relativePath)
    {
        return ESCAPER.escape(relativePath);
    }

    public static Location resolve(Location directory, String path)
    {
        try {
            if (path.startsWith("/") && !directory.scheme().orElse("file").equals("file")) {
                String base = directory.toString();
                return Location.of(base.substring(0, base.length() - directory.path().length()) + decode(path).substring(1));
            }
            return isAbsolute(path) ? Location.of(canonical(path)) : directory.appendPath(decode(path));
        }
        catch (IllegalArgumentException e) {
            throw new TrinoException(DELTAFORGE_INVALID_LOG, "The log of %s names a file by the invalid path '%s'".formatted(directory, withoutCredentials(path)), e);
        }
    }

    /**
     * One spelling for all that name the same file. As in Spark, a relative path never equals an absolute one.
     */
    public static String canonical(String path)
    {
        return isAbsolute(path) ? LOCAL_ROOT.matcher(decode(withoutCredentials(path))).replaceFirst("file:///") : decode(path);
    }

    private static String withoutCredentials(String path)
    {
        return CREDENTIALS.matcher(path).replaceFirst("$1");
    }

    public static boolean isAbsolute(String path)
    {
        return path.startsWith("/") || (path.indexOf(':') > 0 && ABSOLUTE.matcher(path).lookingAt());
    }

    private static String decode(String path)
    {
        if (path.indexOf('%') < 0) {
            return path;
        }
        return URLDecoder.decode(LITERAL.matcher(path).replaceAll(match -> match.group().equals("+") ? "%2B" : "%25"), UTF_8);
    }
}
