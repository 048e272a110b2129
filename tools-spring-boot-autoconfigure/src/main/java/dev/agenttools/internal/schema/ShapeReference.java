package dev.agenttools.internal.schema;

import dev.agenttools.internal.repair.ArgumentPath;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Refers to a shape that is looked up on first use, so that a shape can contain itself. */
final class ShapeReference implements Shape {

    private final String name;
    private final Supplier<Shape> target;

    ShapeReference(String name, Supplier<Shape> target) {
        this.name = name;
        this.target = SingletonSupplier.of(target);
    }

    /** The preferred key under {@code $defs}. */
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
    public @Nullable Shape match(JsonToken token, JsonParser parser) {
        return resolved().match(token, parser);
    }

    @Override
    public JsonNode repair(JsonNode value, ArgumentPath at) {
        return resolved().repair(value, at);
    }

    @Override
    public void describe(ObjectNode schema, SchemaWriter writer) {
        schema.put("$ref", writer.define(this));
    }

    @Override
    public boolean includes(SimpleShape kind) {
        return resolved().includes(kind);
    }
}
