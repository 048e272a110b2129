package dev.agenttools.benchmarks.support;

/** Keeps a benchmark from timing a wrong answer. */
public final class Expect {

    private Expect() {}

    /** Throws unless the condition holds. */
    public static void that(boolean condition, String expectation) {
        if (!condition) {
            throw new IllegalStateException("Expected that " + expectation);
        }
    }

    /** Throws unless the text holds the part. */
    public static void contains(String text, String part) {
        that(text.contains(part), "'" + part + "' is in: " + text.substring(0, Math.min(text.length(), 500)));
    }
}
