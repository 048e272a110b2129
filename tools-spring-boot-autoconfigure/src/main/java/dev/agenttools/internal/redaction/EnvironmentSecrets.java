package dev.agenttools.internal.redaction;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.PropertySource;
import org.springframework.util.PlaceholderResolutionException;

/** Picks the application's own secrets from its properties, overridden ones included. */
final class EnvironmentSecrets {

    private static final Pattern PUBLIC_NAME = Pattern.compile("(?i).*(?:name|user|db|database)");

    private static final Pattern ABOUT_A_SECRET =
            Pattern.compile("PWD|(?i:.*(?:expir\\w*|ttl|validity|lifetime|header)[._-](?:\\w+[_-])?token)");

    /** Where a secret is kept, or a setting about it. */
    private static final Pattern NO_SECRET = Pattern.compile("(?:classpath\\*?|file|optional):.*|https?://[^@?]*"
            + "|(?:[.~]?/|[A-Z]:\\\\)(?:[\\w .-]+[/\\\\]){0,30}[a-z_.-]+|/(?:home|run|etc|var|opt|tmp|usr|Users)/.*"
            + "|\\d{1,7}[a-zA-Z]{0,2}|.*\\$\\{.*}.*|0?123456789?0?|PT?(?:\\d+[DHMS]T?)+");

    private static final Pattern SCHEME = Pattern.compile("^(?i:bearer|basic|token) +|^\\{noop}");

    private EnvironmentSecrets() {}

    static Set<String> of(ConfigurableEnvironment environment, SecretNames names) {
        Set<String> candidates = new LinkedHashSet<>();
        Set<String> publicNames = new HashSet<>();
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (source instanceof EnumerablePropertySource<?> properties) {
                for (String name : properties.getPropertyNames()) {
                    Kind kind = ABOUT_A_SECRET.matcher(name).matches() ? null : names.kindOf(name);
                    if (kind != null) {
                        addCandidates(kind, resolve(environment, source.getProperty(name)), candidates);
                    } else if (PUBLIC_NAME.matcher(name).matches()) {
                        publicNames.add(resolve(environment, source.getProperty(name)));
                    }
                }
            }
        }
        Set<String> secrets = new LinkedHashSet<>();
        for (String value : candidates) {
            if (!isWeak(value) && !(publicNames.contains(value) && Words.isPhrase(value))) {
                secrets.add(value);
                secrets.add(Base64.getEncoder().encodeToString(value.getBytes(StandardCharsets.UTF_8)));
            }
        }
        return secrets;
    }

    private static void addCandidates(Kind kind, String value, Set<String> candidates) {
        if (!NO_SECRET.matcher(value).matches()
                && (kind == Kind.AMBIGUOUS || kind == Kind.SECRET ? Kind.TOKEN : kind).admits(value)) {
            candidates.add(SCHEME.matcher(value).replaceFirst(""));
            if (kind == Kind.SEVERAL) {
                Pattern.compile(",").splitAsStream(value).map(String::strip).forEach(candidates::add);
            }
        }
    }

    private static String resolve(Environment environment, @Nullable Object value) {
        try {
            return value == null
                    ? ""
                    : environment.resolvePlaceholders(value.toString()).strip();
        } catch (PlaceholderResolutionException circular) {
            // Such a property has no value, and is a mistake only if the application asks for it.
            return "";
        }
    }

    /** Whether removing this value everywhere would damage ordinary text. */
    private static boolean isWeak(String value) {
        return value.length() < 6
                || value.equalsIgnoreCase("administrator")
                || value.equalsIgnoreCase("elasticsearch")
                || (value.length() < 12 && Words.isPhrase(value))
                || FalsePositives.isPlaceholder(value);
    }
}
