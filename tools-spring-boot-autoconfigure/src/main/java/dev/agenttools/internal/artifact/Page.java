package dev.agenttools.internal.artifact;

import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import java.io.IOException;
import java.util.concurrent.CancellationException;

/**
 * What an artifact tool returns. It is handed the tool's output limits and keeps within them, so it is never cut or
 * stored again. Its text comes from an artifact, which is already redacted.
 */
public final class Page {

    private final Artifacts artifacts;
    private final Source source;

    Page(Artifacts artifacts, Source source) {
        this.artifacts = artifacts;
        this.source = source;
    }

    /** Reads the page, and gives up with a {@link CancellationException} once nobody waits for it. */
    public String read(int bytes, int lines, ToolExecutionContext context) {
        try {
            return source.read(new PageBudget(bytes, lines), context);
        } catch (ToolException | CancellationException ex) {
            throw ex;
        } catch (IOException | RuntimeException ex) {
            throw artifacts.unavailable(ex);
        }
    }

    @FunctionalInterface
    interface Source {

        String read(PageBudget budget, ToolExecutionContext context) throws IOException;
    }
}
