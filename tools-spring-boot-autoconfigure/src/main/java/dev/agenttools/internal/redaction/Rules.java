package dev.agenttools.internal.redaction;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * All that one redactor looks for.
 *
 * @param keywords The rules that start at a fixed word.
 * @param keyRules The rules that start at a secret's name.
 * @param patterns The application's patterns, which may match anywhere.
 * @param values The secrets that are known by value.
 * @param ahead How far beyond a block the rules must be able to see.
 */
record Rules(
        SecretNames names,
        KeywordIndex keywords,
        List<KeyRule> keyRules,
        List<UserPattern> patterns,
        Set<String> values,
        int ahead) {

    static Rules of(SecretNames names, Set<String> values, List<UserPattern> patterns) {
        NamedValues named = new NamedValues(names);
        List<KeyRule> keyRules = List.of(
                named,
                new TextTables(names),
                new TupleTable.Header(names),
                new HtmlTable.Header(names),
                new SqlDump(names));
        List<Rule> rules = new ArrayList<>(TokenShape.ALL);
        rules.addAll(PositionalPasswords.ALL);
        rules.addAll(List.of(new PrivateKeys(), new UrlPasswords(), named, new PairedValues(names)));
        rules.addAll(List.of(new KeyPrefixes(), new CommandPasswords(), new GoDsnPasswords()));

        rules.addAll(List.of(new KubernetesSecret.Data(), new TupleTable.RowsFirst(names)));
        rules.addAll(List.of(new KeptValues(names), KeptValues.TAG_REMOVAL));
        int ahead = Text.AHEAD;
        for (String value : values) {
            KnownValue known = new KnownValue(value);
            rules.add(known);
            ahead = Math.max(ahead, known.longestSpelling() + 1);
        }
        return new Rules(names, new KeywordIndex(rules), keyRules, List.copyOf(patterns), values, ahead + Scan.LEAD);
    }
}
