package dev.agenttools.internal.output;

import dev.agenttools.internal.output.JsonPart.Text;
import java.util.Arrays;

/** Holds the string or number that is being scanned. Of a very long one, it holds only the two ends. */
final class TokenBuffer {

    private static final byte[] NONE = new byte[0];

    private final int kept;
    private byte[] bytes = new byte[256];
    private int held;
    private int headLength;
    private long length;

    /** Creates a buffer that keeps at least about this many bytes of each end. */
    TokenBuffer(int kept) {
        this.kept = Math.max(2048, kept);
    }

    void clear() {
        held = 0;
        length = 0;
    }

    long length() {
        return length;
    }

    void append(byte[] source, int from, int to) {
        int count = to - from;
        if (count > bytes.length - held) {
            bytes = Arrays.copyOf(bytes, Math.max(held + count, 2 * bytes.length));
        }
        System.arraycopy(source, from, bytes, held, count);
        held += count;
        length += count;
        if (held / 3 > kept) {
            headLength = JsonEscapes.floor(bytes, 0, kept);
            int tailStart = JsonEscapes.floor(bytes, headLength, held - kept);
            System.arraycopy(bytes, tailStart, bytes, headLength, held - tailStart);
            held -= tailStart - headLength;
        }
    }

    /** All of the token, unless it is longer than could ever be shown. */
    byte[] toBytes() {
        return Arrays.copyOf(bytes, held);
    }

    boolean isCut() {
        return held < length;
    }

    /** The start of a string that was cut, for when its end was never read. */
    Text headToText(JsonTrimmer trimmer, long offset) {
        return trimmer.text(Arrays.copyOf(bytes, headLength), NONE, offset, length);
    }

    Text toText(JsonTrimmer trimmer, long offset) {
        return held == length
                ? trimmer.text(toBytes(), NONE, offset, length)
                : trimmer.text(
                        Arrays.copyOf(bytes, headLength), Arrays.copyOfRange(bytes, headLength, held), offset, length);
    }
}
