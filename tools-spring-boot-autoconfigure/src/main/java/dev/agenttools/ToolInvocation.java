package dev.agenttools;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One call, as a {@link ToolInterceptor} is handed it. */
public interface ToolInvocation {

    /** The tool that is called. */
    ToolDefinition tool();

    /** The id of the {@link ToolCall}, or empty. */
    String callId();

    /** The bound and validated arguments by key, <b>not redacted</b>. The values are the tool's: do not change them. */
    Map<String, @Nullable Object> arguments();

    /** Who the call is for. */
    ToolExecutionContext context();

    /** One for a call that no tool made, and one more for each level of tools that call tools. */
    int depth();

    /**
     * Runs the remaining guards and the tool, and waits for the value, which is taken out of any future or
     * {@code Mono}. It may be called <b>at most once</b>, and only while the interceptor runs.
     *
     * @throws ToolException if a later guard refuses the call or its time runs out
     * @throws Exception whatever the tool threw
     */
    @Nullable
    Object proceed() throws Exception;
}
