package io.trino.plugin.deltaforge.log.deletion;

import java.nio.ByteBuffer;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * The base-85 text in which the log holds UUIDs and inline deletion vectors: five digits for four bytes.
 */
final class Z85
{
    private static final String ALPHABET = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";
    private static final int BASE = 85;
    private static final int DIGITS = 5;

    private Z85() {}

    static String encode(ByteBuffer words)
    {
        StringBuilder text = new StringBuilder();
        while (words.hasRemaining()) {
            long word = Integer.toUnsignedLong(words.getInt());
            for (int weight = BASE * BASE * BASE * BASE; weight > 0; weight /= BASE) {
                text.append(ALPHABET.charAt((int) (word / weight % BASE)));
            }
        }
        return text.toString();
    }

    static ByteBuffer decode(String text)
    {
        checkArgument(text.length() % DIGITS == 0, "its text has a wrong length");
        ByteBuffer words = ByteBuffer.allocate(text.length() / DIGITS * Integer.BYTES);
        for (int start = 0; start < text.length(); start += DIGITS) {
            long word = 0;
            for (int index = start; index < start + DIGITS; index++) {
                int digit = ALPHABET.indexOf(text.charAt(index));
                checkArgument(digit >= 0, "its text has an invalid character");
                word = word * BASE + digit;
            }
            checkArgument(word >>> Integer.SIZE == 0, "its text has an invalid number");
            words.putInt((int) word);
        }
        return words.flip();
    }
}
