package dev.agenttools.redaction;

import java.io.IOException;
import java.io.Writer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replaces secrets in text with {@code [REDACTED]}. Thread-safe. */
public final class Redactor {

    private static final Pattern TOKENS = Pattern.compile("(?:AKIA|ASIA)[A-Z0-9]{16}|gh[pousr]_\\w{36,}"
            + "|(?:glpat-|sk-ant-|sk-proj-|xox[abprs]-|[sr]k_live_|AIza)[\\w-]{20,}"
            + "|(?<=password=)[^\\s\"\\\\&;,]+");

    private final boolean enabled;

    private Redactor(boolean enabled) {
        this.enabled = enabled;
    }

    /** A redactor that changes nothing. */
    public static Redactor none() {
        return new Redactor(false);
    }

    /** A redactor with the built-in rules alone. */
    public static Redactor standard() {
        return new Redactor(true);
    }

    /** The text without its secrets: the same instance if it has none. */
    public String redact(String text) {
        Matcher matcher = TOKENS.matcher(text);
        return enabled && matcher.find() ? matcher.replaceAll("[REDACTED]") : text;
    }

    /** A writer that redacts on the way to {@code out}. Closing it writes the rest and closes {@code out}. */
    public Writer redacting(Writer out) {
        return new Writer() {
            private final StringBuilder held = new StringBuilder();

            @Override
            public void write(char[] chars, int offset, int length) throws IOException {
                for (int i = offset; i < offset + length; i++) {
                    held.append(chars[i]);
                    if (chars[i] <= ' ' || held.length() > 65_536) {
                        release();
                    }
                }
            }

            private void release() throws IOException {
                out.write(redact(held.toString()));
                held.setLength(0);
            }

            @Override
            public void flush() throws IOException {
                out.flush();
            }

            @Override
            public void close() throws IOException {
                try (out) {
                    release();
                }
            }
        };
    }
}
