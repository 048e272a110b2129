package dev.agenttools.internal.redaction;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One pass over one text. A string and a stream are cut into the same blocks, and rules see the same margins around
 * each block, which is why both give the same output. Secrets that overlap become one mark.
 */
final class Scan {

    static final int BLOCK = 32 * 1024;

    private static final Comparator<Secret> IN_ORDER = Comparator.comparingInt(Secret::start)
            .thenComparingInt(secret -> -secret.replacement().length());

    private final Rules rules;
    private final StringBuilder output = new StringBuilder(0);

    /** The secrets that the output has not passed yet. */
    private final List<Secret> secrets = new ArrayList<>();

    /** The last find of each rule and pattern. */
    private final Map<Object, Secret> latest = new HashMap<>();

    /** Where the next block starts. */
    private int position;

    /** The text before this is in the output, or was replaced. */
    private int settled;

    Scan(Rules rules) {
        this.rules = rules;
    }

    static String whole(Rules rules, String text) {
        int length = text.length();
        if (length < Text.NEAR && rules.patterns().isEmpty() && rules.anchors().next(text, 0, length) == length) {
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
        for (Secret secret : secrets) {
            secret.follow(text, end);
        }
        Anchors anchors = rules.anchors();
        for (int at = anchors.next(source, position, end); at < end; at = anchors.next(source, at + 1, end)) {
            for (Anchors.Entry entry : anchors.candidates(source, at)) {
                if (text.hasIgnoringCase(at, entry.anchor()) && at >= resumeOf(entry.rule())) {
                    Secret secret = entry.rule().find(text, at, entry.anchor());
                    if (secret != null) {
                        add(entry.rule(), secret, text, end);
                    }
                }
            }
        }
        for (UserPattern pattern : rules.patterns()) {
            pattern.findAll(text, resumeOf(pattern), end).forEach(secret -> add(pattern, secret, text, end));
        }
        if (!secrets.isEmpty()) {
            replace(source, end);
        }
        position = end;
    }

    private int resumeOf(Object finder) {
        Secret last = latest.get(finder);
        return last == null ? position : Math.max(position, last.end());
    }

    private void add(Object finder, Secret secret, Text text, int end) {
        secret.follow(text, end);
        if (!text.isInMark(secret.start(), secret.end())) {
            secrets.add(secret);
            latest.put(finder, secret);
        }
    }

    private void replace(String source, int end) {
        secrets.sort(IN_ORDER);
        for (Secret secret : secrets) {
            if (secret.start() >= end) {
                break;
            }
            if (secret.start() >= settled) {
                output.append(source, settled, secret.start()).append(secret.replacement());
            }
            settled = Math.max(settled, secret.end());
        }
        secrets.removeIf(secret -> secret.end() < end);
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
    }
}
