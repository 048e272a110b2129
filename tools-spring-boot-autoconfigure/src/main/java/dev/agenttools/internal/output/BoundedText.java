package dev.agenttools.internal.output;

import dev.agenttools.internal.redaction.Redactor;
import java.io.IOException;
import java.io.Writer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.ObjectWriter;

/** Collects a part of a failure, and throws to stop the producer once it is full, so that no huge text is copied. */
public final class BoundedText extends Writer {

    private static final int MAX_LENGTH = 256 * 1024;

    private final StringBuilder text = new StringBuilder();

    private BoundedText() {}

    /** Redacts a text, or the start of a huge one. The cut comes after redaction, so it cannot split a secret. */
    public static String redactedStart(String text, Redactor redactor) {
        if (text.length() <= MAX_LENGTH) {
            return redactor.redact(text);
        }
        BoundedText start = new BoundedText();
        try (Writer out = redactor.redacting(start)) {
            for (int from = 0; from < text.length(); from += ByteSink.BLOCK) {
                out.write(text, from, Math.min(ByteSink.BLOCK, text.length() - from));
            }
        } catch (IOException full) {
            return start.text + "...";
        }
        return start.text.toString();
    }

    /** Whether a value can be serialized, and its JSON fits. */
    static boolean holds(@Nullable Object value, ObjectWriter json) {
        try {
            json.writeValue(new BoundedText(), value);
            return true;
        } catch (JacksonException ex) {
            return false;
        }
    }

    @Override
    public void write(char[] chars, int offset, int length) throws IOException {
        int accepted = Math.min(length, MAX_LENGTH - text.length());
        text.append(chars, offset, accepted);
        if (accepted < length) {
            throw new IOException("The text is too long");
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
