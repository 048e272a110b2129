package dev.agenttools.internal.support;

import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolHandler;
import dev.agenttools.ToolSource;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reaches the parts of a {@link ToolDefinition} that are not for users. */
public final class Definitions {

    /** The metadata key that says whether a tool returns directly. Released programs set it by this name. */
    public static final String RETURN_DIRECT = "spring-ai.return-direct";

    private static @Nullable Access access;

    private Definitions() {}

    /** Called as {@link ToolDefinition} is initialized, and so before there is any definition to reach into. */
    public static void install(Access given) {
        access = given;
    }

    /** Says where a tool comes from. A user's copy of its definition is a manual tool. */
    public static ToolDefinition.Builder from(ToolSource source, ToolDefinition.Builder builder) {
        access().setSource(builder, source);
        return builder;
    }

    /** The tool's body. Calling it skips the guards. */
    public static ToolHandler<Object> handlerOf(ToolDefinition definition) {
        return access().handlerOf(definition);
    }

    /** The settings that the annotation or builder gave, by key. */
    public static Map<String, Object> settingsOf(ToolDefinition definition) {
        return access().settingsOf(definition);
    }

    private static Access access() {
        return Objects.requireNonNull(access);
    }

    /** Implemented inside {@link ToolDefinition}. */
    public interface Access {

        void setSource(ToolDefinition.Builder builder, ToolSource source);

        ToolHandler<Object> handlerOf(ToolDefinition definition);

        Map<String, Object> settingsOf(ToolDefinition definition);
    }
}
