package dev.agenttools.internal.schema;

import dev.agenttools.internal.repair.Place;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Stands for a shape that is looked up on first use, which is how a shape can contain itself. */
final class Reference implements Shape {

    private final String name;
    private final Supplier<Shape> target;

    Reference(String name, Supplier<Shape> target) {
        this.name = name;
        this.target = SingletonSupplier.of(target);
    }

    /** The wish for a key under {@code $defs}. */
    String name() {
        return name;
    }

    @Override
    public Shape resolved() {
        return Objects.requireNonNull(target.get()).resolved();
    }

    @Override
    public String expected() {
        return resolved().expected();
    }

    @Override
    public @Nullable Shape taking(JsonToken token, JsonParser parser) {
        return resolved().taking(token, parser);
    }

    @Override
    public JsonNode repair(JsonNode value, Place at) {
        return resolved().repair(value, at);
    }

    @Override
    public void describe(ObjectNode schema, SchemaWriter writer) {
        schema.put("$ref", writer.define(this));
    }

    @Override
    public boolean includes(Plain kind) {
        return resolved().includes(kind);
    }
}
