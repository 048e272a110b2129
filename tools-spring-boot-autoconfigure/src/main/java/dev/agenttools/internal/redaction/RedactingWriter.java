package dev.agenttools.internal.redaction;

import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.Objects;

/** Feeds a {@link Scan} one block at a time, as soon as the margin after the block has arrived. */
final class RedactingWriter extends Writer {

    private final Scan scan;
    private final int ahead;
    private final Writer out;
    private char[] buffer = new char[0];
    private int size;
    private boolean closed;

    RedactingWriter(Rules rules, Writer out) {
        this.scan = new Scan(rules);
        this.ahead = rules.ahead();
        this.out = out;
    }

    @Override
    public void write(char[] chars, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, chars.length);
        for (int done = 0; done < length; ) {
            int count = makeRoom(length - done);
            System.arraycopy(chars, offset + done, buffer, size, count);
            size += count;
            done += count;
        }
    }

    /** The inherited method would copy the whole string first. */
    @Override
    public void write(String text, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, text.length());
        for (int done = 0; done < length; ) {
            int count = makeRoom(length - done);
            text.getChars(offset + done, offset + done + count, buffer, size);
            size += count;
            done += count;
        }
    }

    /** How many of the wanted characters now fit in the buffer. */
    private int makeRoom(int wanted) throws IOException {
        if (closed) {
            throw new IOException("The writer is closed");
        }
        if (size == capacity()) {
            String text = new String(buffer, 0, size);
            scan.block(text);
            String output = scan.drain(text);
            int dropped = scan.position() - Text.BEHIND;
            size -= dropped;
            System.arraycopy(buffer, dropped, buffer, 0, size);
            scan.shift(dropped);
            out.write(output);
        }
        int count = Math.min(wanted, capacity() - size);
        if (size + count > buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.max(size + count, Math.min(2 * buffer.length, capacity())));
        }
        return count;
    }

    private int capacity() {
        return scan.position() + Scan.BLOCK + ahead;
    }

    @Override
    public void flush() throws IOException {
        if (!closed) {
            out.flush();
        }
    }

    @Override
    public void close() throws IOException {
        if (closed) {
            return;
        }
        closed = true;
        try (out) {
            String text = new String(buffer, 0, size);
            while (scan.position() < size) {
                scan.block(text);
            }
            out.write(scan.drain(text));
        }
    }
}
