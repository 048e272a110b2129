package dev.agenttools.internal.journal;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;

/** Tells the {@link ClaimGuard} that another call holds the key, so that the tool did not start. */
@SuppressWarnings("serial")
final class KeyTaken extends ToolException {

    private final transient JournalRow holder;

    KeyTaken(JournalRow holder) {
        super(new ToolError(ToolErrorCode.UNAVAILABLE, "The journal is busy, so the tool did not run. Try again."));
        this.holder = holder;
    }

    JournalRow holder() {
        return holder;
    }
}
