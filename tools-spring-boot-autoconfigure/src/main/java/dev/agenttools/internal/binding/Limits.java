package dev.agenttools.internal.binding;

import dev.agenttools.internal.repair.Place;
import java.nio.charset.StandardCharsets;

/** The bounds on what a model sends, and on the work that is spent on it. */
public record Limits(long maxBytes, int maxDepth) {

    public static final String TOO_COMPLEX = "they are too complex to check; send less, or nest it less deeply";

    /** How many steps a check may take for a text of this length. */
    public static long stepsFor(int length) {
        return 200_000 + 8L * length;
    }

    void checkSize(String json, BindingRules rules) {
        // A char is one to three bytes, so most texts are decided by their length.
        boolean fits = json.length() * 3L <= maxBytes
                || (json.length() <= maxBytes && json.getBytes(StandardCharsets.UTF_8).length <= maxBytes);
        if (!fits) {
            Place root = Place.root(rules);
            root.refuse("they are larger than the limit of " + maxBytes + " bytes; send less in one call");
            root.throwIfRefused();
        }
    }
}
