package dev.agenttools.internal.redaction;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.springframework.util.ObjectUtils;

/**
 * Finds the few places in a text at which a rule is worth asking. This is the hot loop: it hashes the last three
 * characters and looks them up in one table, so its cost does not depend on the number of rules.
 */
final class KeywordIndex {

    static final int SHORTEST = 3;

    private static final int BITS = 18;

    /** The entries are grouped by the first bits of the hash. */
    private static final int GROUP_SHIFT = 6;

    /** The characters of ordinary text, the commonest last. */
    private static final String COMMON = "-/.vkbywgf9876543p2m1u0cdlhrsnioate ";

    /** A rule, one of its keywords, and where in the keyword the three characters are that the index looks for. */
    record Entry(Rule rule, String keyword, int offset) {}

    /** A bit for each hash. There are so many that a false hit, which leaves the loop, is rare. */
    private final long[] present = new long[1 << (BITS - GROUP_SHIFT)];

    private final Entry[][] groups = new Entry[present.length][];

    KeywordIndex(List<Rule> rules) {
        Arrays.fill(groups, new Entry[0]);
        for (Rule rule : rules) {
            for (String keyword : rule.keywords()) {
                int offset = rarestOffset(keyword);
                int hash = hashAt(keyword, offset);
                int group = hash >>> GROUP_SHIFT;
                present[group] |= 1L << hash;
                groups[group] = ObjectUtils.addObjectToArray(groups[group], new Entry(rule, keyword, offset));
            }
        }
    }

    /** "Con" would stop the loop at many words, and "señ" at few. */
    private static int rarestOffset(String keyword) {
        String lower = keyword.toLowerCase(Locale.ROOT);
        return IntStream.rangeClosed(0, Math.min(keyword.length() - SHORTEST, Text.NEAR))
                .boxed()
                .min(Comparator.comparingInt(i -> lower.substring(i, i + SHORTEST)
                        .chars()
                        .map(COMMON::indexOf)
                        .sum()))
                .orElse(0);
    }

    /** The first position in {@code [from, to)} at which a keyword's three characters may be, or {@code to}. */
    int next(String text, int from, int to) {
        int end = Math.min(text.length() - 2, to) + 2;
        if (from + 2 >= end) {
            return to;
        }
        long[] present = this.present;
        int window = roll(roll(0, text.charAt(from)), text.charAt(from + 1));
        for (int i = from + 2; i < end; i++) {
            window = roll(window, text.charAt(i));
            int hash = hash(window);
            if ((present[hash >>> GROUP_SHIFT] >>> hash & 1) != 0) {
                return i - 2;
            }
        }
        return to;
    }

    /** The keywords that may stand at a position that {@link #next} gave. */
    Entry[] candidates(String text, int at) {
        return groups[hashAt(text, at) >>> GROUP_SHIFT];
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
