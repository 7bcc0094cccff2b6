package io.trino.plugin.deltaforge.log.action;

import com.fasterxml.jackson.annotation.JsonSetter;

import java.util.OptionalInt;

import static com.fasterxml.jackson.annotation.Nulls.FAIL;
import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

/**
 * Where the deleted rows of a data file are listed.
 *
 * @param storageType {@code u} for a file named by a UUID, {@code p} for an absolute path, {@code i} for inline
 * @param cardinality the number of deleted rows
 */
public record DeletionVectorDescriptor(String storageType, String pathOrInlineDv, OptionalInt offset, @JsonSetter(nulls = FAIL) int sizeInBytes, @JsonSetter(nulls = FAIL) long cardinality)
{
    public DeletionVectorDescriptor
    {
        requireNonNull(storageType, "storageType is null");
        requireNonNull(pathOrInlineDv, "pathOrInlineDv is null");
        checkArgument(offset.orElse(0) >= 0 && sizeInBytes >= 0 && cardinality >= 0, "a deletion vector has a negative offset, size or cardinality");
    }

    public String uniqueId()
    {
        return storageType + pathOrInlineDv + (offset.isPresent() ? "@" + offset.getAsInt() : "");
    }
}
