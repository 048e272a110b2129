package dev.agenttools.internal.output;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.module.SimpleSerializers;

/**
 * Writes the JSON trees of other libraries as their JSON. Jackson would write their getters instead, such as {@code
 * {"array":false}}. Trees that are plain maps and lists, as json-simple's are, need no help.
 */
final class ForeignJsonTrees extends SimpleSerializers {

    private static final long serialVersionUID = 1L;

    /** The types whose {@code toString()} gives JSON. They are named, so that none has to be on the class path. */
    private static final Set<String> TREES = Set.of(
            "com.fasterxml.jackson.databind.JsonNode",
            "com.google.gson.JsonElement",
            "org.json.JSONObject",
            "org.json.JSONObject$Null",
            "org.json.JSONObject$1", // JSONObject.NULL in Android's implementation
            "org.json.JSONArray",
            "jakarta.json.JsonValue",
            "javax.json.JsonValue",
            "kotlinx.serialization.json.JsonElement",
            "io.vertx.core.json.JsonObject",
            "io.vertx.core.json.JsonArray",
            "com.eclipsesource.json.JsonValue",
            "org.codehaus.jettison.json.JSONObject",
            "org.codehaus.jettison.json.JSONArray");

    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    @Override
    public @Nullable ValueSerializer<?> findSerializer(
            SerializationConfig config, JavaType type, BeanDescription.Supplier bean, JsonFormat.Value format) {
        return isTree(type.getRawClass()) ? new TreeSerializer() : null;
    }

    private static boolean isTree(@Nullable Class<?> type) {
        return type != null
                && (TREES.contains(type.getName())
                        || isTree(type.getSuperclass())
                        || Arrays.stream(type.getInterfaces()).anyMatch(ForeignJsonTrees::isTree));
    }

    private static final class TreeSerializer extends ValueSerializer<Object> {

        @Override
        public void serialize(Object tree, JsonGenerator out, SerializationContext context) {
            try (JsonParser in = JSON.createParser(ObjectReadContext.empty(), tree.toString())) {
                if (in.nextToken() == null) {
                    // Jackson 2's MissingNode has no text.
                    out.writeNull();
                }
                for (; in.hasCurrentToken(); in.nextToken()) {
                    if (in.currentToken().isNumeric() && !in.isNaN()) {
                        out.writeNumber(in.getString());
                    } else {
                        out.copyCurrentEvent(in);
                    }
                }
            }
        }
    }
}
