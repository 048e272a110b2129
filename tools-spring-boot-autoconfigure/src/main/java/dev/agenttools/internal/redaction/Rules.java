package dev.agenttools.internal.redaction;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * All that one redactor looks for.
 *
 * @param keywords The rules that start at a fixed word.
 * @param patterns The application's patterns, which may match anywhere.
 * @param values The secrets that are known by value.
 * @param ahead How far beyond a block the rules must be able to see.
 */
record Rules(SecretNames names, KeywordIndex keywords, List<UserPattern> patterns, Set<String> values, int ahead) {

    static Rules of(SecretNames names, Set<String> values, List<UserPattern> patterns) {
        List<Rule> rules = new ArrayList<>(TokenShape.ALL);
        rules.addAll(List.of(new PrivateKeys(), new UrlPasswords(), new NamedValues(names), new PairedValues(names)));
        rules.addAll(List.of(new KeptValues(names), KeptValues.TAG_REMOVAL));
        int ahead = Text.AHEAD;
        for (String value : values) {
            KnownValue known = new KnownValue(value);
            rules.add(known);
            ahead = Math.max(ahead, known.longestSpelling() + 1);
        }
        return new Rules(names, new KeywordIndex(rules), List.copyOf(patterns), values, ahead);
    }
}
