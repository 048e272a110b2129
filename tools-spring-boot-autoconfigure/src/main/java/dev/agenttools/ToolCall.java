package dev.agenttools;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One call as a model asked for it. Models leave parts out, so null is taken as empty.
 *
 * @param id the provider's id for the call, which may be blank or repeated
 * @param name the tool's name
 * @param arguments the model's text for the arguments, meant to be a JSON object
 */
public record ToolCall(String id, String name, String arguments) {

    public ToolCall(@Nullable String id, @Nullable String name, @Nullable String arguments) {
        this.id = Objects.requireNonNullElse(id, "");
        this.name = Objects.requireNonNullElse(name, "");
        this.arguments = Objects.requireNonNullElse(arguments, "");
    }

    /** Leaves out the arguments, which do not belong in a log. */
    @Override
    public String toString() {
        return "ToolCall[id=" + id + ", name=" + name + "]";
    }
}
