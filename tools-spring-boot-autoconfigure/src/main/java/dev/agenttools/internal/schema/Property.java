package dev.agenttools.internal.schema;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One declared key of an object.
 *
 * @param aliases other keys that mean the same
 * @param defaultNode what is bound when the key is absent; lazy, since a recursive type's shape is not complete when
 *     its properties are read
 */
public record Property(
        String name,

        List<String> aliases,
        ValueSpec spec,
        boolean required,
        @Nullable Supplier<JsonNode> defaultNode) {

    Property(String name, Shape shape, boolean required) {
        this(name, List.of(), new ValueSpec(shape), required, null);
    }

    Property renamed(String newName) {
        return new Property(newName, List.of(), spec, required, defaultNode);
    }
}
