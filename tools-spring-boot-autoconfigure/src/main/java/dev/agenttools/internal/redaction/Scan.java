package dev.agenttools.internal.redaction;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * One pass over one text. A string and a stream are cut into the same blocks, and rules see the same margins around
 * each block, which is why both give the same output. Secrets that overlap become one mask.
 */
final class Scan {

    static final int BLOCK = 32 * 1024;

    private static final Comparator<Finding> IN_ORDER = Comparator.comparingInt(Finding::start)
            .thenComparingInt(secret -> -secret.replacement().length());

    private final Rules rules;
    private final StringBuilder output = new StringBuilder(0);

    /** The secrets that the output has not passed yet. */
    private final List<Finding> secrets = new ArrayList<>();

    /** The kept values that the output has not passed yet. */
    private final List<Finding> kept = new ArrayList<>();

    /** The last finding of each rule and pattern. */
    private final Map<Object, Finding> latest = new HashMap<>();

    /** Where the next block starts. */
    private int position;

    /** The text before this is in the output, or was replaced. */
    private int settled;

    Scan(Rules rules) {
        this.rules = rules;
    }

    static String whole(Rules rules, String text) {
        int length = text.length();
        if (length < Text.NEAR && rules.patterns().isEmpty() && rules.keywords().next(text, 0, length) == length) {
            return text;
        }
        Scan scan = new Scan(rules);
        while (scan.position < length) {
            scan.block(text);
        }
        return scan.settled == 0 ? text : scan.drain(text);
    }

    int position() {
        return position;
    }

    /** Scans the next block. The text must hold its margins, unless the input ends sooner. */
    void block(String source) {
        int end = position + Math.min(BLOCK, source.length() - position);
        Text text = new Text(
                source, Math.max(0, position - Text.BEHIND), end + Math.min(rules.ahead(), source.length() - end));
        secrets.forEach(secret -> secret.follow(text, end));
        kept.forEach(value -> value.follow(text, end));
        KeywordIndex keywords = rules.keywords();
        for (int at = keywords.next(source, position, end); at < end; at = keywords.next(source, at + 1, end)) {
            for (KeywordIndex.Entry entry : keywords.candidates(source, at)) {
                Rule rule = entry.rule();
                if (text.hasIgnoringCase(at, entry.keyword()) && at >= resumeOf(rule)) {
                    Finding secret = rule.find(text, at, entry.keyword());
                    if (secret != null) {
                        add(rule, secret, text, end);
                    }
                }
            }
        }
        for (UserPattern pattern : rules.patterns()) {
            pattern.findAll(text, resumeOf(pattern), end).forEach(secret -> add(pattern, secret, text, end));
        }
        if (!kept.isEmpty()) {
            dropSecretsInKeptValues();
        }
        if (!secrets.isEmpty() || !kept.isEmpty()) {
            replace(source, end);
        }
        position = end;
    }

    private int resumeOf(Object finder) {
        Finding last = latest.get(finder);
        return last == null ? position : Math.max(position, last.end());
    }

    private void add(Object finder, Finding secret, Text text, int end) {
        secret.follow(text, end);
        if (!text.isInMask(secret.start(), secret.end())) {
            (finder instanceof KeptValues ? kept : secrets).add(secret);
            latest.put(finder, secret);
        }
    }

    private void dropSecretsInKeptValues() {
        NavigableMap<Integer, Integer> ends = new TreeMap<>();
        // A secret that began in an earlier block was judged there, and a stream no longer knows its start.
        kept.forEach(value -> ends.put(Math.max(position, value.start()), value.end()));
        Predicate<Finding> dropped = secret -> {
            Map.Entry<Integer, Integer> value = ends.floorEntry(secret.start());
            return value != null && secret.start() < value.getValue() && !secret.isMandatory();
        };
        secrets.removeIf(dropped);
        latest.entrySet().removeIf(last -> !(last.getKey() instanceof KeptValues) && dropped.test(last.getValue()));
    }

    private void replace(String source, int end) {
        secrets.sort(IN_ORDER);
        for (Finding secret : secrets) {
            if (secret.start() >= end) {
                break;
            }
            if (secret.start() >= settled) {
                output.append(source, settled, secret.start()).append(secret.replacement());
            }
            settled = Math.max(settled, secret.end());
        }
        secrets.removeIf(secret -> secret.end() < end);
        kept.removeIf(value -> value.end() < end);
        latest.values().removeIf(secret -> secret.end() < end);
    }

    /** Takes the output of the blocks so far. */
    String drain(String source) {
        int from = Math.min(settled, position);
        settled = Math.max(settled, position);
        if (output.isEmpty()) {
            return source.substring(from, position);
        }
        String drained = output.append(source, from, position).toString();
        output.setLength(0);
        return drained;
    }

    /** Accounts for text that a stream has dropped from the start of its buffer. */
    void shift(int dropped) {
        position -= dropped;
        settled -= dropped;
        secrets.forEach(secret -> secret.shift(dropped));
        kept.forEach(value -> value.shift(dropped));
    }
}
