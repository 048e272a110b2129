package dev.agenttools.arguments;

import dev.agenttools.ToolArg;
import dev.agenttools.ToolConfig;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.Nullness;
import org.springframework.util.ClassUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Builds the binder of each tool. */
public final class ArgumentBinders {

    private final JsonMapper mapper = new JsonMapper();

    public ArgumentBinders(
            ToolConfig.Arguments limits,
            Supplier<@Nullable JsonMapper> mapper,
            BeanFactory validators,
            Supplier<List<ArgumentConvention>> conventions) {}

    /** Builds the binder of a bean's method. */
    public MethodBinder forMethod(Method method, Class<?> beanType, BindingRules rules) {
        return new Basic(method, beanType, null);
    }

    /** Builds the binder of a definition. */
    public ArgumentBinder forDefinition(ToolDefinition tool, BindingRules rules) {
        return new Basic(null, tool.argumentType(), tool.argumentType() == JsonNode.class ? tool.inputSchema() : null);
    }

    /** Binds well-formed arguments. */
    private final class Basic implements MethodBinder {
        private final Map<String, Integer> slots = new LinkedHashMap<>();
        private final @Nullable Method method;
        private final Class<?> type;
        private final String schema;

        Basic(@Nullable Method method, Class<?> type, @Nullable String raw) {
            this.method = method;
            this.type = type;
            ObjectNode root = mapper.createObjectNode().put("type", "object");
            ObjectNode properties = root.putObject("properties");
            for (int i = 0; method != null && i < method.getParameterCount(); i++) {
                Parameter parameter = method.getParameters()[i];
                ToolArg arg = parameter.getAnnotation(ToolArg.class);
                if (parameter.getType() != ToolExecutionContext.class) {
                    String name = arg == null || arg.name().isEmpty() ? parameter.getName() : arg.name();
                    slots.put(name, i);
                    properties.putObject(name);
                }
            }
            this.schema = raw != null ? raw : root.toString();
        }

        @Override
        public String inputSchema() {
            return schema;
        }

        @Override
        public Set<String> names() {
            return Set.copyOf(mapper.readTree(schema).path("properties").propertyNames());
        }

        @Override
        public @Nullable Object[] bind(String json) {
            try {
                JsonNode tree = mapper.readTree(json.isBlank() ? "{}" : json);
                if (method == null) {
                    return new Object[] {mapper.treeToValue(tree, type)};
                }
                @Nullable Object[] values = new Object[method.getParameterCount()];
                for (Map.Entry<String, Integer> slot : slots.entrySet()) {
                    values[slot.getValue()] = value(method.getParameters()[slot.getValue()], slot.getKey(), tree);
                }
                return values;
            } catch (JacksonException ex) {
                throw refusal("The arguments do not match the schema.");
            }
        }

        private @Nullable Object value(Parameter parameter, String name, JsonNode tree) {
            var target = mapper.constructType(GenericTypeResolver.resolveType(parameter.getParameterizedType(), type));
            ToolArg arg = parameter.getAnnotation(ToolArg.class);
            if (tree.hasNonNull(name)) {
                return mapper.treeToValue(tree.get(name), target);
            }
            if (arg != null && !arg.defaultValue().equals(ToolArg.NO_DEFAULT)) {
                return ClassUtils.isSimpleValueType(parameter.getType())
                        ? mapper.convertValue(arg.defaultValue(), target)
                        : mapper.readValue(arg.defaultValue(), target);
            }
            if (parameter.getType() == Optional.class) {
                return Optional.empty();
            }
            if (Nullness.forParameter(parameter) == Nullness.NULLABLE) {
                return null;
            }
            throw refusal(name + " is required.");
        }

        private ToolException refusal(String message) {
            return new ToolException(new ToolError(ToolErrorCode.INVALID_ARGUMENTS, message));
        }

        @Override
        public boolean validates() {
            return false;
        }

        @Override
        public void validate(@Nullable Object target, @Nullable Object[] arguments) {}

        @Override
        public Map<String, @Nullable Object> byName(@Nullable Object[] arguments) {
            Map<String, @Nullable Object> values = new LinkedHashMap<>();
            if (method == null) {
                Map<?, ?> plain = mapper.convertValue(arguments[0], Map.class);
                plain.forEach((key, value) -> values.put(String.valueOf(key), value));
            }
            slots.forEach((name, slot) -> values.put(name, arguments[slot]));
            return values;
        }

        @Override
        public String canonicalJson(@Nullable Object[] arguments) {
            return mapper.writer()
                    .with(tools.jackson.databind.SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
                    .writeValueAsString(byName(arguments));
        }

        @Override
        public @Nullable Object invoke(Object bean, Method invocable, @Nullable Object[] arguments) throws Throwable {
            return AopUtils.invokeJoinpointUsingReflection(bean, invocable, arguments);
        }
    }
}
