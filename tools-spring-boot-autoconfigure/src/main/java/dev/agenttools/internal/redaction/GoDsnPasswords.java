package dev.agenttools.internal.redaction;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The password in {@code user:password@tcp(host)/db} and {@code user:password@/db}, which have no scheme. */
final class GoDsnPasswords implements Rule {

    private static final Pattern LOGIN = Pattern.compile("(?<![^\\s\"'`=(/])[\\w.@-]+:(?!//)([^\\s\"`]+)$");

    @Override
    public List<String> keywords() {
        // A keyword needs three characters, so the forms without a protocol take in the next one.
        Stream<String> local = "abcdefghijklmnopqrstuvwxyz1"
                .chars()
                .boxed()
                .flatMap(c -> Stream.of("@/", "@(").map(start -> start + Character.toString(c)));
        return Stream.concat(Stream.of("@tcp(", "@tcp4(", "@tcp6(", "@unix(", "@cloudsql("), local)
                .toList();
    }

    @Override
    public @Nullable Finding find(Text text, int at, String keyword) {
        int start = at;
        while (at - start < Text.NEAR && Extent.WORD.step(text, text.previous(start)) == start) {
            start = text.previous(start);
        }
        Matcher login = LOGIN.matcher(text.unescaped(start, at));
        boolean secret = login.find()
                && !FalsePositives.isPlaceholder(login.group(1))
                && !text.matches(UrlPasswords.SYNOPSIS, text.advance(start, login.start()));
        return secret ? new Finding(text.advance(start, login.start(1)), at) : null;
    }
}
