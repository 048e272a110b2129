package dev.agenttools.internal.schema;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds what a name means when it is spelled in another letter case, or with other separators between its words. */
final class NameIndex<T> {

    private final Map<String, List<T>> exact = new HashMap<>();
    private final Map<String, List<T>> folded = new HashMap<>();

    void add(String spelling, T candidate) {
        add(exact, spelling, candidate);
        add(folded, fold(spelling), candidate);
    }

    private void add(Map<String, List<T>> index, String key, T candidate) {
        List<T> candidates = index.computeIfAbsent(key, unused -> new ArrayList<>(1));
        if (!candidates.contains(candidate)) {
            candidates.add(candidate);
        }
    }

    /** Every meaning that the text could have. */
    List<T> candidatesFor(String text) {
        List<T> candidates = exact.get(text);
        return candidates != null ? candidates : folded.getOrDefault(fold(text), List.of());
    }

    /** Drops only separators between words: "-price" is not "price", "A-" is not "A", and "1-2" is not "12". */
    private static String fold(String spelling) {
        String text = spelling.strip();
        StringBuilder folded = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (!isSeparator(c) || i == 0 || i == text.length() - 1) {
                folded.append(Character.toLowerCase(c));
            } else if (Character.isDigit(text.charAt(i + 1)) && !Character.isLetter(text.charAt(i - 1))) {
                folded.append(c == ' ' ? '_' : c);
            }
        }
        return folded.toString();
    }

    private static boolean isSeparator(char c) {
        return c == '_' || c == '-' || c == ' ';
    }
}
