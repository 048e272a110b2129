package dev.agenttools.internal.artifact;

/** The limits of a page, which is a heading in brackets, one separating character, and a body. */
record PageBudget(int bytes, int lines) {

    /** What the longest headings take, with room to spare for large numbers. */
    private static final int FULL_HEADING = 240;

    private static final int SHORT_HEADING = 32;

    /** Whether a heading says only where the next page starts. */
    boolean isSmall() {
        return bytes < 2 * FULL_HEADING;
    }

    int bodyBytes() {
        return bytes - (isSmall() ? SHORT_HEADING : FULL_HEADING);
    }

    int bodyLines() {
        return Math.max(1, lines - 1);
    }

    String page(String heading, String body) {
        return "[" + heading + "]" + (body.isEmpty() ? "" : (lines > 1 ? "\n" : " ") + body);
    }
}
