package dev.agenttools;

import java.util.List;

/**
 * More for redaction to remove. Declare any number as beans; they are read once, at start-up, and add to the built-in
 * rules. A rule that cannot work stops start-up with an {@link InvalidToolException}.
 */
public final class RedactionRule {

    private final List<String> patterns;
    private final List<String> keys;
    private final List<String> values;

    private RedactionRule(List<String> patterns, List<String> keys, List<String> values) {
        this.patterns = patterns;
        this.keys = keys;
        this.values = values;
    }

    /**
     * Removes the matches of regular expressions in RE2 syntax. Of a pattern with a group named {@code secret}, only
     * that group is removed.
     */
    public static RedactionRule matching(String... patterns) {
        return new RedactionRule(List.of(patterns), List.of(), List.of());
    }

    /**
     * Removes the values of keys that end in one of these names, in any letter case and with any separator: {@code
     * card_pin} also covers {@code cardPin} and {@code DEBIT_CARD_PIN}.
     */
    public static RedactionRule named(String... keys) {
        return new RedactionRule(List.of(), List.of(keys), List.of());
    }

    /** Removes these texts, also when URL-encoded or escaped, <b>even if they are ordinary words</b>. */
    public static RedactionRule equalTo(String... values) {
        return new RedactionRule(List.of(), List.of(), List.of(values));
    }

    /** The patterns of {@link #matching}. */
    public List<String> patterns() {
        return patterns;
    }

    /** The names of {@link #named}. */
    public List<String> keys() {
        return keys;
    }

    /** The texts of {@link #equalTo}. */
    public List<String> values() {
        return values;
    }
}
