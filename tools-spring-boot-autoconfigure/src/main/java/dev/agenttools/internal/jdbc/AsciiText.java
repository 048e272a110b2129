package dev.agenttools.internal.jdbc;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import org.springframework.lang.Contract;

/**
 * Stores any text as printable ASCII, with "~" and four hexadecimal digits for every other character. A database refuses
 * NUL and what its encoding lacks, and one such row would fail all that are written with it.
 */
final class AsciiText {

    private static final char ESCAPE = '~';

    private AsciiText() {}

    @Contract("!null -> !null")
    static @Nullable String encode(@Nullable String text) {
        if (text == null) {
            return null;
        }
        StringBuilder encoded = new StringBuilder();
        int copied = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c >= ESCAPE) {
                encoded.append(text, copied, i)
                        .append(ESCAPE)
                        .append(HexFormat.of().toHexDigits(c));
                copied = i + 1;
            }
        }
        return copied == 0 ? text : encoded.append(text, copied, text.length()).toString();
    }

    @Contract("!null -> !null")
    static @Nullable String decode(@Nullable String text) {
        if (text == null) {
            return null;
        }
        StringBuilder decoded = new StringBuilder();
        int copied = 0;
        for (int i = text.indexOf(ESCAPE); i >= 0; i = text.indexOf(ESCAPE, copied)) {
            decoded.append(text, copied, i).append((char) HexFormat.fromHexDigits(text, i + 1, i + 5));
            copied = i + 5;
        }
        return decoded.append(text, copied, text.length()).toString();
    }
}
