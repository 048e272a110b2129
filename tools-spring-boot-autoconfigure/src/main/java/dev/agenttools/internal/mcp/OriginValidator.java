package dev.agenttools.internal.mcp;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.web.cors.CorsConfiguration;

/** Decides which web pages may call the server. A client that is no browser sends no origin, and is let through. */
public final class OriginValidator {

    private static final Pattern LOOPBACK = Pattern.compile("https?://(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");

    private final CorsConfiguration allowed = new CorsConfiguration();

    public OriginValidator(List<String> patterns) {
        patterns.forEach(pattern -> allowed.addAllowedOriginPattern(pattern.toLowerCase(Locale.ROOT)));
    }

    public boolean allow(HttpHeaders headers) {
        return headers.getOrEmpty(HttpHeaders.ORIGIN).stream()
                .map(origin -> origin.toLowerCase(Locale.ROOT))
                .allMatch(origin -> allowed.checkOrigin(origin) != null || isOwn(origin, headers));
    }

    /** Matching the host is not enough: after DNS rebinding, a foreign page's origin does that too. */
    private static boolean isOwn(String origin, HttpHeaders headers) {
        return LOOPBACK.matcher(origin).matches() && origin.endsWith("://" + headers.getFirst(HttpHeaders.HOST));
    }
}
