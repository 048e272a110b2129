package dev.agenttools.internal.schema;

import java.lang.reflect.Parameter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ValueDeserializer;

/**
 * How a tool's arguments object maps to the array of its Java arguments.
 *
 * @param keys the key of each Java argument: null for one that is injected, and empty for one whose properties are the keys
 * @param types the type of each Java argument
 * @param constrained whether the method or its parameters have constraints of their own
 * @param authenticated the declarations of each parameter that is filled from the call's authentication, by index
 */
@SuppressWarnings("ArrayRecordComponent")
public record Signature(
        ObjectShape shape,
        @Nullable String[] keys,
        List<JavaType> types,
        boolean constrained,
        Map<Integer, List<Parameter>> authenticated,
        Deserializer deserializer) {

    /** Binds the object at whose start the parser stands. */
    public interface Deserializer {

        @Nullable
        Object[] read(JsonParser parser, DeserializationContext context);
    }

    /** The signature of a definition that takes its arguments as one object. */
    public static Signature ofObject(Class<?> argumentType, TypeShapes types) {
        JavaType type = types.context().constructType(argumentType);
        if (!(types.specOf(type, TypeUse.NONE).shape().resolved() instanceof ObjectShape shape)) {
            throw new InvalidDeclarationException(
                    "The arguments are one JSON object, and " + argumentType.getSimpleName() + " is not read from one.",
                    "Wrap it in a record.");
        }
        ValueDeserializer<Object> deserializer = types.deserializerOf(type);
        return new Signature(shape, new String[] {""}, List.of(type), false, Map.of(), (parser, context) ->
                new Object[] {deserializer.deserialize(parser, context)});
    }
}
