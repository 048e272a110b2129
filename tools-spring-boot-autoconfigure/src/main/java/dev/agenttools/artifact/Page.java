package dev.agenttools.artifact;

import java.io.IOException;
import java.util.function.BooleanSupplier;

/**
 * What an artifact tool returns. It is handed the tool's output limits and keeps within them, so it is never cut or
 * stored again. Its text comes from an artifact, which is already redacted.
 */
public abstract class Page {

    Page() {}

    /** Reads the page, and gives up with a {@code CancellationException} once nobody waits for it. */
    public abstract String read(int bytes, int lines, BooleanSupplier cancelled) throws IOException;
}
