package dev.agenttools.internal.redaction;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** One way to recognize a secret. {@link Scan} calls it at each of its keywords that is outside its last finding. */
interface Rule {

    /** The words that trigger the rule, in any letter case. Each has at least {@link KeywordIndex#SHORTEST} characters. */
    Collection<String> keywords();

    /**
     * The secret at this keyword, or a {@link Table} of them. It starts at most {@link Text#NEAR} characters before the
     * keyword. A rule reads a bounded stretch, which keeps a scan linear.
     */
    @Nullable
    Finding find(Text text, int at, String keyword);
}
