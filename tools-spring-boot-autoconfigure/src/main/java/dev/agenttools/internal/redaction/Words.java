package dev.agenttools.internal.redaction;

import java.util.regex.Pattern;

/** Tells words that people write from strings that were made to be secret. */
final class Words {

    private static final Pattern WORD = Pattern.compile("\\p{Lu}?[\\p{Ll}\\p{Lo}]{1,15}|\\p{Lu}{1,15}");

    private static final Pattern CONSONANT_RUN = Pattern.compile("(?i)[b-df-hj-np-tv-xz]{6}");

    private static final Pattern SEPARATORS = Pattern.compile("[ ._/-]+");

    private static final Pattern STANDARD = Pattern.compile("(?i)(?:oauth|rfc|v|base|sha|utf)?\\d{1,4}");

    private static final Pattern CAMEL_CASE = Pattern.compile("[A-Z]?[a-z]{2,15}(?:[A-Z][a-z]{2,15}){1,4}");

    private static final Pattern MIXED_CASE = Pattern.compile(
            "(?=.*[a-z].*[A-Z]|.*[A-Z]{2}.*[a-z])(?!.*[a-z]{4}.*[a-z]{4})(?![A-Za-z]*[a-z]{6})[^\\s_.]{8,}");

    private Words() {}

    /** Whether this could be one word of a sentence. */
    static boolean isOrdinary(String word) {
        return WORD.matcher(word).matches() && !CONSONANT_RUN.matcher(word).find();
    }

    /** Whether this is nothing but ordinary words and separators, such as {@code order-service}. */
    static boolean isPhrase(String text) {
        return SEPARATORS.splitAsStream(text).allMatch(Words::isOrdinary);
    }

    /** Whether this is a jumble that nobody would choose as a name: both cases, and hardly a word in it. */
    static boolean looksRandom(String text) {
        return MIXED_CASE.matcher(text).matches() && looksGenerated(text);
    }

    /** Whether some part of this is neither a word, nor a name from source code, nor a small number. */
    static boolean looksGenerated(String text) {
        return SEPARATORS
                .splitAsStream(text)
                .anyMatch(part -> !part.isEmpty()
                        && !isOrdinary(part)
                        && !STANDARD.matcher(part).matches()
                        && !CAMEL_CASE.matcher(part).matches());
    }
}
