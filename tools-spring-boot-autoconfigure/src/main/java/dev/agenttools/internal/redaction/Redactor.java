package dev.agenttools.internal.redaction;

import dev.agenttools.InvalidToolException;
import dev.agenttools.RedactionRule;
import java.io.Writer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;

/** Replaces secrets in text with {@code [REDACTED]}, in linear time. Thread-safe. */
public final class Redactor {

    private static final Redactor NONE = new Redactor(null);

    private final @Nullable Rules rules;

    private Redactor(@Nullable Rules rules) {
        this.rules = rules;
    }

    /** A redactor that changes nothing. */
    public static Redactor none() {
        return NONE;
    }

    /** A redactor with the built-in rules alone. */
    public static Redactor standard() {
        return builder().build();
    }

    /** Starts from the built-in rules. */
    public static Builder builder() {
        return new Builder();
    }

    /** The text without its secrets: the same instance if it has none. */
    public String redact(String text) {
        return rules == null ? text : Scan.whole(rules, text);
    }

    /**
     * A writer, for one thread, that passes to {@code out} exactly what {@link #redact} makes of all that it is given,
     * in constant memory. It holds back some tens of kilobytes, which {@code flush()} does not release: only {@code
     * close()} writes the rest, and then closes {@code out}.
     */
    public Writer redacting(Writer out) {
        return rules == null ? out : new RedactingWriter(rules, out);
    }

    /** Joins text items into {@code out} as lines, such that redacting {@code out} finds a secret that spans some. */
    public ItemJoiner joining(Writer out) {
        return new ItemJoiner(rules, out);
    }

    /** Collects what an application adds to the built-in rules. */
    public static final class Builder {

        private final List<UserPattern> patterns = new ArrayList<>();
        private final Set<String> keys = new LinkedHashSet<>();
        private final Set<String> values = new LinkedHashSet<>();
        private @Nullable Environment environment;

        private Builder() {}

        /** Adds the values that secret-named properties have when {@link #build} is called. */
        public Builder secretsOf(Environment environment) {
            this.environment = environment;
            return this;
        }

        /**
         * Adds a rule that was declared at {@code place}.
         *
         * @throws InvalidToolException if the rule cannot work
         */
        public Builder add(String place, RedactionRule rule) {
            rule.patterns().forEach(pattern -> patterns.add(UserPattern.compile(place, pattern)));
            for (String key : rule.keys()) {
                if (SecretNames.anchorOf(key).length() < Anchors.SHORTEST) {
                    throw new InvalidToolException(
                            place,
                            "The key '%s' has no word of three or more ASCII letters to look for.".formatted(key),
                            "Use a longer name, or a pattern.");
                }
                keys.add(key);
            }
            for (String value : rule.values()) {
                if (value.strip().length() < Anchors.SHORTEST) {
                    throw new InvalidToolException(
                            place,
                            "A value to redact has fewer than three characters, so it would damage ordinary text.",
                            "Check that the secret is set, or leave it out.");
                }
                values.add(value.strip());
            }
            return this;
        }

        /** The redactor. */
        public Redactor build() {
            SecretNames names = new SecretNames(keys);
            Set<String> known = new LinkedHashSet<>(values);
            if (environment != null) {
                known.addAll(EnvironmentSecrets.of(environment, names));
            }
            return new Redactor(Rules.of(names, known, patterns));
        }
    }
}
