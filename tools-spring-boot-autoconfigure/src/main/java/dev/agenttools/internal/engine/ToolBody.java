package dev.agenttools.internal.engine;

import dev.agenttools.ToolExecutionContext;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A tool together with the final arguments of one call. */
public interface ToolBody {

    /** Runs the tool once. */
    @Nullable
    Object run(ToolExecutionContext context) throws Throwable;

    /** Checks the arguments' constraints, and throws a {@code ToolException} if any is broken. */
    void validate();

    /** The bound arguments by key. */
    Map<String, @Nullable Object> arguments();

    /** The bound arguments as JSON that is the same exactly when their values are. */
    String canonicalArguments();

    /** Releases a result that came too late for anyone to read. */
    void discard(@Nullable Object result);
}
