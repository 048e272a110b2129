package dev.agenttools.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;

/**
 * Passes bytes on as UTF-8 text, and tells afterwards whether they were text at all. They are binary if more than a
 * tenth of the first block, or of the whole, is malformed or control characters. Blocks have a fixed size, so the
 * answer does not depend on how the bytes arrive.
 */
final class ByteSink {

    static final int BLOCK = 8192;

    /** Bits for the control characters of terminal output: backspace to carriage return, and escape. */
    private static final int PRINTED_CONTROLS = 0b11_1111 << '\b' | 1 << 0x1B;

    private final CharsetDecoder decoder = UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE);
    private final ByteBuffer block = ByteBuffer.allocate(BLOCK);
    private final CharBuffer decoded = CharBuffer.allocate(BLOCK);
    private final TextSink text;
    private final long cap;

    private long size;
    private long characters;
    private long unreadable;
    private boolean binaryStart;

    ByteSink(TextSink text, long cap) {
        this.text = text;
        this.cap = cap;
    }

    void write(ByteBuffer bytes) throws IOException {
        text.checkCancelled();
        size += bytes.remaining();
        while (bytes.hasRemaining() && !binaryStart) {
            int length = Math.min(block.remaining(), bytes.remaining());
            block.put(bytes.slice(bytes.position(), length));
            bytes.position(bytes.position() + length);
            if (!block.hasRemaining()) {
                decode(false);
            }
        }
        if (isStopped()) {
            throw new IOException("The output has reached its cap");
        }
    }

    /** Whether a write has thrown because binary data reached the cap. */
    boolean isStopped() {
        return binaryStart && size > cap;
    }

    void end() throws IOException {
        if (!binaryStart) {
            decode(true);
        }
    }

    boolean isBinary() {
        return unreadable > characters / 10;
    }

    String description() {
        return isStopped() || text.isStopped()
                ? "[Binary output, not shown; reading stopped at the size cap]"
                : "[Binary output of " + size + " bytes, not shown]";
    }

    private void decode(boolean last) throws IOException {
        decoder.decode(block.flip(), decoded.clear(), last);
        block.compact();
        char[] chars = decoded.array();
        int length = decoded.position();
        for (int i = 0; i < length; i++) {
            char c = chars[i];
            if (c < ' ' ? (PRINTED_CONTROLS >> c & 1) == 0 : c == '\uFFFD') {
                unreadable++;
            }
        }
        boolean first = characters == 0;
        characters += length;
        binaryStart = first && isBinary();
        if (!binaryStart) {
            text.write(chars, 0, length);
        }
    }
}
