package io.trino.plugin.deltaforge.write;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.airlift.slice.SliceInput;
import io.airlift.slice.SliceOutput;
import io.trino.plugin.deltaforge.write.NarrowEncodings.Dictionaries;
import io.trino.plugin.deltaforge.write.NarrowEncodings.Ints;
import io.trino.plugin.deltaforge.write.NarrowEncodings.Longs;
import io.trino.plugin.deltaforge.write.NarrowEncodings.Texts;
import io.trino.spi.block.ArrayBlockEncoding;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockEncoding;
import io.trino.spi.block.BlockEncodingSerde;
import io.trino.spi.block.ByteArrayBlockEncoding;
import io.trino.spi.block.Fixed12BlockEncoding;
import io.trino.spi.block.Int128ArrayBlockEncoding;
import io.trino.spi.block.MapBlockEncoding;
import io.trino.spi.block.RowBlockEncoding;
import io.trino.spi.block.RunLengthBlockEncoding;
import io.trino.spi.block.ShortArrayBlockEncoding;
import io.trino.spi.block.VariantBlockEncoding;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A registry of block encodings, since the engine offers none to connectors. Only the instance that wrote a block can read it.
 */
final class SpillSerde
        implements BlockEncodingSerde
{
    private static final List<BlockEncoding> ENCODINGS = ImmutableList.of(
            new Longs(),
            new Ints(),
            new ShortArrayBlockEncoding(false, false),
            new ByteArrayBlockEncoding(false, false),
            new Fixed12BlockEncoding(),
            new Int128ArrayBlockEncoding(),
            new Texts(),
            new Dictionaries(),
            new RunLengthBlockEncoding(),
            new ArrayBlockEncoding(),
            new MapBlockEncoding(),
            new RowBlockEncoding(),
            new VariantBlockEncoding());

    private final CopyOnWriteArrayList<Type> types = new CopyOnWriteArrayList<>();

    @Override
    public void writeBlock(SliceOutput output, Block block)
    {
        int index = Iterables.indexOf(ENCODINGS, encoding -> encoding.getBlockClass() == block.getClass());
        output.writeByte(index);
        ENCODINGS.get(index).writeBlock(this, output, block);
    }

    @Override
    public Block readBlock(SliceInput input)
    {
        return ENCODINGS.get(input.readByte()).readBlock(this, input);
    }

    @Override
    public void writeType(SliceOutput output, Type type)
    {
        types.addIfAbsent(type);
        output.writeInt(types.indexOf(type));
    }

    @Override
    public Type readType(SliceInput input)
    {
        return types.get(input.readInt());
    }
}
