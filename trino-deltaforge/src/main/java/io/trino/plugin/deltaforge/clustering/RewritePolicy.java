package io.trino.plugin.deltaforge.clustering;

import java.util.OptionalLong;

/**
 * @param smallFileSize the user's own threshold, if there is one
 * @param maxOtherKeysSize a limit on files that were made for other keys, inside {@code maxRewriteSize}
 */
public record RewritePolicy(boolean full, long targetFileSize, OptionalLong smallFileSize, long maxRewriteSize, long maxOtherKeysSize)
{
    public RewritePolicy limitedTo(long size)
    {
        return new RewritePolicy(full, targetFileSize, smallFileSize, Math.min(maxRewriteSize, size), maxOtherKeysSize);
    }

    /**
     * What is left of the limits.
     */
    public RewritePolicy after(long rewrittenSize, long otherKeysSize)
    {
        return new RewritePolicy(full, targetFileSize, smallFileSize, maxRewriteSize - rewrittenSize, maxOtherKeysSize - otherKeysSize);
    }

    boolean isSmall(double size)
    {
        return size < smallFileSize.orElse(targetFileSize / 2);
    }

    long filesFor(double bytes)
    {
        return Math.max(1, (long) Math.ceil(bytes / targetFileSize));
    }
}
