package dev.agenttools.internal.support;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Compares the names of tools, keys and settings as people and models spell them. */
public final class Names {

    /** No real name is longer, and the comparison is quadratic. */
    private static final int LONGEST_COMPARED = 128;

    private Names() {}

    /** The name in lower case, without {@code _}, {@code -} and blanks. It does not depend on the default locale. */
    public static String fold(String name) {
        StringBuilder folded = new StringBuilder(name.length());
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (c != '_' && c != '-' && !Character.isWhitespace(c)) {
                folded.append(Character.toLowerCase(c));
            }
        }
        return folded.toString();
    }

    /** Up to {@code most} candidates, the most similar first. */
    public static List<String> nearest(String name, Collection<String> candidates, int most) {
        String wanted = fold(name.substring(0, Math.min(name.length(), LONGEST_COMPARED)));
        return candidates.stream()
                .map(candidate -> Map.entry(candidate, unlikeness(wanted, fold(candidate))))
                .sorted(Map.Entry.<String, Double>comparingByValue()
                        .thenComparing(Map.Entry::getKey, Comparator.naturalOrder()))
                .limit(most)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Whether two names are at most two slips of the finger apart, and agree in most of their letters. */
    public static boolean resemble(String one, String other) {
        String folded = fold(one);
        int distance = editDistance(folded, fold(other));
        return distance <= 2 && distance * 2 <= folded.length();
    }

    private static double unlikeness(String a, String b) {
        double share = editDistance(a, b) / (double) Math.max(1, Math.max(a.length(), b.length()));
        // "owner" is nearer to "ownerId" than its edit distance says.
        return a.contains(b) || b.contains(a) ? share / 2 : share;
    }

    private static int editDistance(String a, String b) {
        int[] row = new int[b.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j < row.length; j++) {
                int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
