package dev.agenttools.internal.schema;

import com.google.re2j.PatternSyntaxException;
import dev.agenttools.internal.repair.InvalidInputException;
import dev.agenttools.internal.repair.StepBudget;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Runs a tool's regular expressions on a model's text without letting them backtrack for long. */
public final class Patterns {

    private Patterns() {}

    /**
     * Compiles a schema's {@code pattern}. The test throws {@link InvalidInputException} if it would take too long,
     * which can happen only with syntax that RE2 lacks, such as look-ahead.
     */
    public static Predicate<String> finder(String expression) {
        try {
            com.google.re2j.Pattern linear = com.google.re2j.Pattern.compile(EcmaEscapes.forRe2(expression));
            return text -> linear.matcher(new MeteredText(text)).find();
        } catch (PatternSyntaxException beyondRe2) {
            // Java's $ also matches before a final line break, and a schema's does not.
            Pattern pattern = Pattern.compile(EcmaEscapes.forJava(expression).replaceFirst("(?<!\\\\)\\$$", "\\\\z"));
            return text -> matches(pattern, text, false);
        }
    }

    /** Whether matching the whole text comes to an end soon, with whatever result. */
    static boolean finishesInBoundedTime(Pattern pattern, String text) {
        try {
            matches(pattern, text, true);
            return true;
        } catch (InvalidInputException tooSlow) {
            return false;
        }
    }

    private static boolean matches(Pattern pattern, String text, boolean whole) {
        try {
            var matcher = pattern.matcher(new MeteredText(text));
            return whole ? matcher.matches() : matcher.find();
        } catch (StackOverflowError repeatedGroup) {
            throw tooSlow();
        }
    }

    private static InvalidInputException tooSlow() {
        return new InvalidInputException("a string could not be matched against its pattern in reasonable time");
    }

    private static final class MeteredText implements CharSequence {

        private final String text;
        private final StepBudget steps = StepBudget.unlimited();
        private long readsLeft;

        MeteredText(String text) {
            this.text = text;
            this.readsLeft = 2_000 + 100L * text.length();
        }

        @Override
        public char charAt(int index) {
            if (--readsLeft < 0) {
                throw tooSlow();
            }
            steps.step();
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
