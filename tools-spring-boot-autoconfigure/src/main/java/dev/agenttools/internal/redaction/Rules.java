package dev.agenttools.internal.redaction;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * All that one redactor looks for.
 *
 * @param anchors The rules that start at a fixed word.
 * @param patterns The application's patterns, which may match anywhere.
 * @param ahead How far beyond a block the rules must be able to see.
 */
record Rules(Anchors anchors, List<UserPattern> patterns, int ahead) {

    static Rules of(SecretNames names, Collection<String> values, List<UserPattern> patterns) {
        List<Rule> rules = new ArrayList<>(TokenShape.ALL);
        rules.addAll(List.of(new PrivateKeys(), new UrlPasswords(), new NamedValues(names), new PairedValues(names)));
        int ahead = Text.AHEAD;
        for (String value : values) {
            KnownValue known = new KnownValue(value);
            rules.add(known);
            ahead = Math.max(ahead, known.longestSpelling() + 1);
        }
        return new Rules(new Anchors(rules), List.copyOf(patterns), ahead);
    }
}
