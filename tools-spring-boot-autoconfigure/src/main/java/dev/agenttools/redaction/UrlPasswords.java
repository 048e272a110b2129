package dev.agenttools.redaction;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The password in {@code scheme://user:password@host}, even if nobody encoded its {@code @}, {@code /} or {@code #}. */
final class UrlPasswords implements Rule {

    private static final int REACH = 8 * 1024;

    private static final Pattern PORT = Pattern.compile("\\d{2,5}(?:[/?#,;|)\\]\\\\]|:[a-z])|\\$?\\{\\w+}[/?]");

    /** A URL that is itself a parameter of a URL. */
    private static final Pattern ENCODED =
            Pattern.compile("(?i)%3A%2F%2F[\\w.-]{0,64}%3A((?:[\\w.~*!-]|%(?!2F|3A%2F)\\w\\w){1,128})%40");

    @Override
    public List<String> anchors() {
        return List.of("://", ":\\/", ":\\\\", "%3A%2F%2F");
    }

    @Override
    public @Nullable Secret find(Text text, int at, String anchor) {
        if (text.at(at) == '%') {
            Matcher encoded = text.match(ENCODED, at, REACH);
            return encoded == null ? null : new Secret(encoded.start(1), encoded.end(1));
        }
        if (!hasSlashes(text, at + 1)) {
            return null;
        }
        int colon = text.next(text.next(at + 1));
        while (text.at(colon) != ':') {
            char c = text.read(colon);
            if (endsUrl(c) || c == '/' || c == '?' || c == '[' || c == ',' || c == ';' || colon - at > 2 * Text.NEAR) {
                return null;
            }
            colon = text.next(colon);
        }
        int start = colon + 1;
        int end = lastAtSign(text, start);
        if (end <= start || text.matches(PORT, start) || Harmless.isPlaceholder(text.unescaped(start, end))) {
            return null;
        }
        return new Secret(start, end);
    }

    private static int lastAtSign(Text text, int start) {
        int last = -1;
        boolean host = false;
        for (int i = start; i - start < REACH; i = text.next(i)) {
            char c = text.read(i);
            boolean nextUrl = c == ':' && hasSlashes(text, i + 1);
            if (endsUrl(c) || nextUrl || (host && i > last + 1 && Text.isOneOf(c, "/?,;'"))) {
                break;
            }
            host = c == '@' || (host && (Text.isAlphanumeric(c) || Text.isOneOf(c, "._-:[]%${}")));
            if (c == '@') {
                last = i;
            }
        }
        return last;
    }

    private static boolean hasSlashes(Text text, int at) {
        return text.read(at) == '/' && text.read(text.next(at)) == '/';
    }

    private static boolean endsUrl(char c) {
        return c <= ' ' || c == '"';
    }
}
