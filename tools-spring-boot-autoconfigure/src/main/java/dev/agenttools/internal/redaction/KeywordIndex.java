package dev.agenttools.internal.redaction;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the few places in a text at which a rule is worth asking. This is the hot loop: it hashes the last three
 * characters and looks them up in one table, so its cost does not depend on the number of rules.
 */
final class KeywordIndex {

    static final int SHORTEST = 3;

    private static final int BITS = 14;

    /** A rule and one of its keywords. */
    record Entry(String keyword, Rule rule) {}

    /** For each hash, its place in {@link #entries}. The place 0 is empty. */
    private final char[] table = new char[1 << BITS];

    private final Entry[][] entries;

    KeywordIndex(List<Rule> rules) {
        Map<Integer, List<Entry>> byHash = new HashMap<>();
        for (Rule rule : rules) {
            for (String keyword : rule.keywords()) {
                byHash.computeIfAbsent(hashAt(keyword, 0), hash -> new ArrayList<>())
                        .add(new Entry(keyword, rule));
            }
        }
        entries = new Entry[byHash.size() + 1][0];
        char place = 0;
        for (Map.Entry<Integer, List<Entry>> group : byHash.entrySet()) {
            table[group.getKey()] = ++place;
            entries[place] = group.getValue().toArray(Entry[]::new);
        }
    }

    /** The first position in {@code [from, to)} at which a keyword may start, or {@code to}. */
    int next(String text, int from, int to) {
        int end = Math.min(text.length() - 2, to) + 2;
        if (from + 2 >= end) {
            return to;
        }
        char[] table = this.table;
        int window = roll(roll(0, text.charAt(from)), text.charAt(from + 1));
        for (int i = from + 2; i < end; i++) {
            window = roll(window, text.charAt(i));
            if (table[hash(window)] != 0) {
                return i - 2;
            }
        }
        return to;
    }

    /** The keywords that may start at a position that {@link #next} gave. */
    Entry[] candidates(String text, int at) {
        return entries[table[hashAt(text, at)]];
    }

    private static int hashAt(String text, int at) {
        return hash(roll(roll(roll(0, text.charAt(at)), text.charAt(at + 1)), text.charAt(at + 2)));
    }

    /** Eleven bits a character push the fourth from last out of the window. */
    private static int roll(int window, char c) {
        return (window << 11) ^ c;
    }

    private static int hash(int window) {
        int lowerCase = 0x20 | 0x20 << 11 | 0x20 << 22;
        return ((window | lowerCase) * 0x9E3779B1) >>> (Integer.SIZE - BITS);
    }
}
