package dev.agenttools.internal.mcp;

import dev.agenttools.Secret;
import dev.agenttools.internal.engine.Tool;
import dev.agenttools.internal.media.MediaTypes;
import dev.agenttools.internal.output.OutputWriter;
import dev.agenttools.internal.redaction.Redactor;
import dev.agenttools.internal.registry.ToolCatalog;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.core.ResolvableType;
import org.springframework.core.io.InputStreamSource;
import org.springframework.http.HttpEntity;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.type.TypeFactory;

/** Decides which tools have an output schema: those that return a record or bean of their own, or a list of values. */
public final class OutputSchemas {

    /** Streams and the like, which are not written as their properties. */
    private static final Pattern LIBRARY = Pattern.compile(
            "(javax?|kotlinx?|reactor|org\\.reactivestreams|org\\.springframework|dev\\.langchain4j)\\..*");

    private final ToolCatalog catalog;
    private final OutputWriter outputs;
    private final Redactor redactor;

    public OutputSchemas(ToolCatalog catalog, OutputWriter outputs, Redactor redactor) {
        this.redactor = redactor;
        this.catalog = catalog;
        this.outputs = outputs;
    }

    @Nullable
    OutputSchema of(String toolName) {
        Tool tool = catalog.get(toolName);
        ResolvableType type =
                tool == null ? ResolvableType.NONE : tool.invoker().resultType();
        while (type.toClass() == Optional.class || HttpEntity.class.isAssignableFrom(type.toClass())) {
            type = type.getGeneric(0);
        }
        boolean isList = type.isArray() || Collection.class.isAssignableFrom(type.toClass());
        Class<?> item =
                (type.isArray() ? type.getComponentType() : type.asCollection().getGeneric(0)).toClass();
        boolean plain = isList
                ? item != byte.class && (isOwn(item) || BeanUtils.isSimpleValueType(item))
                : isOwn(type.toClass());
        if (!plain) {
            return null;
        }
        try {
            ObjectWriter writer = outputs.jsonWriter();
            ObjectNode schema = SerializedShape.of(javaType(type, writer.typeFactory()), writer, this::isReplaced);
            return schema.has(isList ? "items" : "properties") ? new OutputSchema(schema, isList) : null;
        } catch (JacksonException cannotBeWritten) {
            // Each call reports this, and other tools must still be published.
            return null;
        }
    }

    /** Whether a mask or the label of media may stand in a property's place. */
    private boolean isReplaced(BeanProperty property) {
        String sample = McpJson.MAPPER.writeValueAsString(Map.of(property.getName(), 73_914_628));
        return MediaTypes.isMedia(property.getType().getRawClass())
                || property.getAnnotation(Secret.class) != null
                || !redactor.redact(sample).equals(sample);
    }

    private static boolean isOwn(Class<?> type) {
        return !type.isPrimitive()
                && !MediaTypes.isMedia(type)
                && !LIBRARY.matcher(type.getName()).matches()
                && !Iterator.class.isAssignableFrom(type)
                && !InputStreamSource.class.isAssignableFrom(type);
    }

    /** Keeps the type arguments that only the tool's class gives. */
    private static JavaType javaType(ResolvableType type, TypeFactory types) {
        if (type.isArray()) {
            return types.constructArrayType(javaType(type.getComponentType(), types));
        }
        if (!type.hasGenerics() || type.hasUnresolvableGenerics() || type.getType() instanceof Class) {
            return types.constructType(type.toClass());
        }
        return types.constructParametricType(
                type.toClass(),
                Stream.of(type.getGenerics())
                        .map(argument -> javaType(argument, types))
                        .toArray(JavaType[]::new));
    }
}
