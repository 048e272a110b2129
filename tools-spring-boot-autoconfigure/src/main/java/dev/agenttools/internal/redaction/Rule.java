package dev.agenttools.internal.redaction;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** One way to recognize a secret. It is asked only where one of its anchors stands, and not inside its last find. */
interface Rule {

    /** The words at which to ask, in any letter case. Each has at least {@link Anchors#SHORTEST} characters. */
    Collection<String> anchors();

    /** The secret that starts at or after this anchor. A rule reads a bounded stretch, which keeps a scan linear. */
    @Nullable
    Secret find(Text text, int at, String anchor);
}
