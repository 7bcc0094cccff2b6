package io.trino.plugin.deltaforge.clustering;

import java.util.OptionalLong;

/**
 * @param smallFileSize the user's own threshold, if there is one
 * @param maxOtherKeysSize a limit on files that were made for other keys, inside {@code maxRewriteSize}
 */
public record RewritePolicy(boolean full, long targetFileSize, OptionalLong smallFileSize, long maxRewriteSize, long maxOtherKeysSize)
{
    boolean isSmall(double size)
    {
        return size < smallFileSize.orElse(targetFileSize / 2);
    }

    long filesFor(double bytes)
    {
        return Math.max(1, (long) Math.ceil(bytes / targetFileSize));
    }
}
