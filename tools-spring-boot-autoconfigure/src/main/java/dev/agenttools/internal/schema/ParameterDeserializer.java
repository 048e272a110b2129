package dev.agenttools.internal.schema;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.util.TokenBuffer;

/**
 * Reads each key of the arguments object into its parameter. The shape has been checked, so every key has one.
 *
 * @param targets the parameter of each of the shape's properties
 * @param count the number of the method's parameters
 */
record ParameterDeserializer(ObjectShape shape, List<Target> targets, int count) implements Signature.Deserializer {

    /**
     * One parameter.
     *
     * @param isUnwrapped whether its properties are keys of the arguments object
     * @param check throws for a value that the parameter's declared type rejects
     */
    record Target(
            int index,
            boolean isOptional,
            boolean isUnwrapped,
            ValueDeserializer<Object> deserializer,
            Consumer<Object> check) {}

    @Override
    public @Nullable Object[] read(JsonParser parser, DeserializationContext context) {
        @Nullable Object[] arguments = new Object[count];
        Map<Target, TokenBuffer> unwrapped = new HashMap<>();
        for (Target target : targets) {
            if (target.isUnwrapped() && !unwrapped.containsKey(target)) {
                TokenBuffer buffer = context.bufferForInputBuffering(parser);
                buffer.writeStartObject();
                unwrapped.put(target, buffer);
            }
        }
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
            Target target = targets.get(shape.positionOf(key));
            try {
                if (target.isUnwrapped()) {
                    Objects.requireNonNull(unwrapped.get(target)).copyCurrentStructure(parser);
                } else if (parser.nextToken() != JsonToken.VALUE_NULL) {
                    Object value = target.deserializer().deserialize(parser, context);
                    target.check().accept(value);
                    arguments[target.index()] = value;
                } else if (target.isOptional()) {
                    arguments[target.index()] = target.deserializer().getNullValue(context);
                }
            } catch (RuntimeException ex) {
                throw JacksonException.wrapWithPath(ex, ParameterDeserializer.class, key);
            }
        }
        unwrapped.forEach((target, buffer) -> {
            buffer.writeEndObject();
            arguments[target.index()] =
                    target.deserializer().deserialize(buffer.asParserOnFirstToken(context), context);
        });
        return arguments;
    }
}
