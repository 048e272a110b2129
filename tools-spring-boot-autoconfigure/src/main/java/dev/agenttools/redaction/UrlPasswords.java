package dev.agenttools.redaction;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The password in {@code scheme://user:password@host}, even if nobody encoded its {@code @}, {@code /} or {@code #}. */
final class UrlPasswords implements Rule {

    private static final int REACH = 8 * 1024;

    private static final Pattern PORT = Pattern.compile("\\d{1,5}(?:[/?#,;|)\\]\\\\]|:[a-z])|\\$?\\{");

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
        int slash = text.next(at + 1);
if (text.read(at + 1) != '/' || text.read(slash) != '/') {
return null;
}
int colon = text.next(slash);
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
        for (int i = start; i - start < REACH; i = text.next(i)) {
            char c = text.read(i);
            boolean nextUrl = c == ':' && (text.read(i + 1) == '/' || text.at(i + 1) == '\\');
            if (endsUrl(c) || nextUrl || (last >= 0 && Text.isOneOf(c, "/?,;'"))) {
                break;
            }
            if (c == '@') {
                last = i;
            }
        }
        return last;
    }

    private static boolean endsUrl(char c) {
        return c <= ' ' || c == '"';
    }
}
