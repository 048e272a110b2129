package dev.agenttools.internal.repair;

import dev.agenttools.internal.binding.BindingRules;
import java.nio.charset.StandardCharsets;

/** The limits on the arguments that a model sends. */
public record ArgumentLimits(long maxBytes, int maxDepth) {

    /** For values that are already bound. */
    public static final ArgumentLimits NONE = new ArgumentLimits(Integer.MAX_VALUE, Integer.MAX_VALUE);

    private static final int MEMORY_PER_BYTE = 16;
    private static final long MIN_MEMORY = 1 << 20;

    /** The most memory that the values of one call may take. */
    long maxMemory() {
        return Math.max(MIN_MEMORY, MEMORY_PER_BYTE * maxBytes);
    }

    /** Throws the refusal if the text is too large. */
    public void checkSize(String json, BindingRules rules) {
        // A char takes one to three bytes, so the length decides most texts without a copy.
        boolean fits = json.length() * 3L <= maxBytes
                || (json.length() <= maxBytes && json.getBytes(StandardCharsets.UTF_8).length <= maxBytes);
        if (!fits) {
            ArgumentPath root = ArgumentPath.root(rules);
            root.refuse("they are larger than the limit of " + maxBytes + " bytes; send less in one call");
            root.throwIfRefused();
        }
    }
}
