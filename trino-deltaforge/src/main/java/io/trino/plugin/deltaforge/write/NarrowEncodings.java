package io.trino.plugin.deltaforge.write;

import io.airlift.compress.v3.lz4.Lz4Compressor;
import io.airlift.compress.v3.lz4.Lz4Decompressor;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceInput;
import io.airlift.slice.SliceOutput;
import io.airlift.slice.Slices;
import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockEncoding;
import io.trino.spi.block.BlockEncodingSerde;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;

import java.util.Optional;

/**
 * The spilled form of the commonest blocks, built on {@link NarrowIntegers}.
 */
final class NarrowEncodings
{
    private NarrowEncodings() {}

    abstract static class Encoding<T extends Block>
            implements BlockEncoding
    {
        private final Class<T> blockClass;

        Encoding(Class<T> blockClass)
        {
            this.blockClass = blockClass;
        }

        abstract void write(T block, int count, BlockEncodingSerde serde, SliceOutput output);

        abstract Block read(int count, BlockEncodingSerde serde, SliceInput input);

        @Override
        public String getName()
        {
            return blockClass.getSimpleName();
        }

        @Override
        public Class<T> getBlockClass()
        {
            return blockClass;
        }

        @Override
        public void writeBlock(BlockEncodingSerde serde, SliceOutput output, Block block)
        {
            output.writeInt(block.getPositionCount());
            write(blockClass.cast(block), block.getPositionCount(), serde, output);
        }

        @Override
        public Block readBlock(BlockEncodingSerde serde, SliceInput input)
        {
            return read(input.readInt(), serde, input);
        }
    }

    static final class Longs
            extends Encoding<LongArrayBlock>
    {
        Longs()
        {
            super(LongArrayBlock.class);
        }

        @Override
        void write(LongArrayBlock block, int count, BlockEncodingSerde serde, SliceOutput output)
        {
            writeValidity(block, output);
            NarrowIntegers.write(block.getRawValues(), block.getRawValuesOffset(), count, output);
        }

        @Override
        Block read(int count, BlockEncodingSerde serde, SliceInput input)
        {
            return new LongArrayBlock(count, readValidity(count, input), NarrowIntegers.readLongs(count, input));
        }
    }

    static final class Ints
            extends Encoding<IntArrayBlock>
    {
        Ints()
        {
            super(IntArrayBlock.class);
        }

        @Override
        void write(IntArrayBlock block, int count, BlockEncodingSerde serde, SliceOutput output)
        {
            writeValidity(block, output);
            NarrowIntegers.write(block.getRawValues(), block.getRawValuesOffset(), count, output);
        }

        @Override
        Block read(int count, BlockEncodingSerde serde, SliceInput input)
        {
            return new IntArrayBlock(count, readValidity(count, input), NarrowIntegers.readInts(count, input));
        }
    }

    static final class Dictionaries
            extends Encoding<DictionaryBlock>
    {
        Dictionaries()
        {
            super(DictionaryBlock.class);
        }

        @Override
        void write(DictionaryBlock block, int count, BlockEncodingSerde serde, SliceOutput output)
        {
            DictionaryBlock compact = block.compact();
            serde.writeBlock(output, compact.getDictionary());
            NarrowIntegers.write(compact.getRawIds(), compact.getRawIdsOffset(), count, output);
        }

        @Override
        Block read(int count, BlockEncodingSerde serde, SliceInput input)
        {
            return DictionaryBlock.create(count, serde.readBlock(input), NarrowIntegers.readInts(count, input));
        }
    }

    static final class Texts
            extends Encoding<VariableWidthBlock>
    {
        // Documents shrink to a fraction. Shorter values shrink little, and would double the cost of a spill.
        private static final int COMPRESSED_MEAN_LENGTH = 64;

        Texts()
        {
            super(VariableWidthBlock.class);
        }

        @Override
        void write(VariableWidthBlock block, int count, BlockEncodingSerde serde, SliceOutput output)
        {
            int[] offsets = block.getRawOffsets();
            int base = block.getRawArrayBase();
            long[] lengths = new long[count];
            for (int i = 0; i < count; i++) {
                lengths[i] = (long) offsets[base + i + 1] - offsets[base + i];
            }
            writeValidity(block, output);
            NarrowIntegers.write(lengths, 0, count, output);

            Slice text = block.getRawSlice().slice(offsets[base], offsets[base + count] - offsets[base]);
            Slice stored = isCompressed(text.length(), count) ? compress(text) : text;
            output.appendInt(stored.length()).appendBytes(stored);
        }

        @Override
        Block read(int count, BlockEncodingSerde serde, SliceInput input)
        {
            Optional<long[]> validity = readValidity(count, input);
            long[] lengths = NarrowIntegers.readLongs(count, input);
            int[] offsets = new int[count + 1];
            for (int i = 0; i < count; i++) {
                offsets[i + 1] = offsets[i] + (int) lengths[i];
            }
            Slice stored = input.readSlice(input.readInt());
            return new VariableWidthBlock(count, isCompressed(offsets[count], count) ? decompress(stored, offsets[count]) : stored.copy(), offsets, validity);
        }

        private static boolean isCompressed(int length, int count)
        {
            return length > (long) COMPRESSED_MEAN_LENGTH * count;
        }

        private static Slice compress(Slice text)
        {
            Lz4Compressor compressor = Lz4Compressor.create();
            byte[] bytes = new byte[compressor.maxCompressedLength(text.length())];
            return Slices.wrappedBuffer(bytes, 0, compressor.compress(text.byteArray(), text.byteArrayOffset(), text.length(), bytes, 0, bytes.length));
        }

        private static Slice decompress(Slice stored, int length)
        {
            byte[] text = new byte[length];
            Lz4Decompressor.create().decompress(stored.byteArray(), stored.byteArrayOffset(), stored.length(), text, 0, length);
            return Slices.wrappedBuffer(text);
        }
    }

    private static void writeValidity(ValueBlock block, SliceOutput output)
    {
        Optional<Bitmap> validity = block.getValidityBitmap();
        output.writeBoolean(validity.isPresent());
        validity.ifPresent(bitmap -> {
            long[] words = Bitmap.allocateWords(block.getPositionCount(), false);
            Bitmap.copyBits(bitmap.getRawWords(), bitmap.getRawBitOffset(), words, 0, block.getPositionCount());
            output.writeLongs(words);
        });
    }

    private static Optional<long[]> readValidity(int count, SliceInput input)
    {
        if (!input.readBoolean()) {
            return Optional.empty();
        }
        long[] words = Bitmap.allocateWords(count, false);
        input.readLongs(words);
        return Optional.of(words);
    }
}
