package dev.agenttools.internal.schema;

import dev.agenttools.internal.binding.BindingRules;
import dev.agenttools.internal.repair.ArgumentLimits;
import dev.agenttools.internal.repair.ArgumentPath;
import dev.agenttools.internal.repair.InvalidInputException;
import dev.agenttools.internal.repair.LenientJsonReader;
import dev.agenttools.internal.schema.ArgumentConvention.Declaration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.StringNode;

/** The rules that a method's parameters and a class's properties share: what is required, and what absence means. */
public final class PropertyRules {

    private static final Pattern PORTABLE_KEY = Pattern.compile("[a-zA-Z0-9_.-]{1,64}");

    private static final ArgumentLimits LIMITS_OF_DEFAULTS = new ArgumentLimits(Integer.MAX_VALUE, 32);

    private PropertyRules() {}

    /**
     * Creates a property.
     *
     * @param hasOwnDefault whether Java or Kotlin supplies a value when the binder does not
     */
    static Property property(
            Declaration declaration,
            String key,
            JavaType type,
            ValueSpec spec,
            boolean hasOwnDefault,
            SwaggerSchema swagger) {
        String defaultText = declaration.defaultValue() != null || hasOwnDefault
                ? declaration.defaultValue()
                : defaultOf(swagger, type, spec);
        boolean hasDefault = hasOwnDefault || defaultText != null;
        boolean optional = spec.nullable() || declaration.optional();
        if (optional && !hasDefault && type.isPrimitive()) {
            throw new InvalidDeclarationException(
                    "It is optional, but the type " + type.getRawClass() + " cannot be absent.",
                    "Give it a default, or use the wrapper type.");
        }
        // A null selects the default if there is one, so the value itself is then not nullable.
        ValueSpec used = spec.with(
                        spec.shape() == SimpleShape.ANY ? SimpleShape.NOT_NULL : spec.shape(),
                        optional && !hasDefault && !(swagger.isRequired() && !TypeShapes.isOptional(type)))
                .described(declaration.description());
        Supplier<JsonNode> defaultNode = null;
        if (defaultText != null) {
            defaultNode = SingletonSupplier.of(() -> parseDefault(key, defaultText, spec));
        } else if (TypeShapes.isOptional(type) && !hasOwnDefault) {
            defaultNode = NullNode::getInstance;
        }
        return new Property(
                key,
                List.of(),
                used,
                (!optional && !hasDefault) || (swagger.isRequired() && defaultNode == null),
                defaultNode);
    }

    /** Swagger's default may be prose such as "today", so it counts only if it is a valid scalar. */
    private static @Nullable String defaultOf(SwaggerSchema swagger, JavaType type, ValueSpec spec) {
        String text = swagger.defaultValue();
        Shape shape = spec.shape();
        boolean isScalar = shape instanceof SimpleShape
                || shape instanceof NumberShape
                || shape instanceof EnumShape
                || shape instanceof TextFormat;
        if (text != null && isScalar && !swagger.isRequired() && isValidDefault(text, spec)) {
            return text;
        }
        // Jackson gives an optional primitive its zero, so the schema says that.
        String zero = String.valueOf(Initializers.zeroOf(type.getRawClass()));
        return swagger.isOptional() && type.isPrimitive() ? zero : null;
    }

    private static boolean isValidDefault(String text, ValueSpec spec) {
        try {
            parseDefault("", text, spec);
            return true;
        } catch (InvalidDeclarationException ex) {
            return false;
        }
    }

    private static JsonNode parseDefault(String key, String text, ValueSpec spec) {
        ArgumentPath at = ArgumentPath.root(BindingRules.STRICT, LIMITS_OF_DEFAULTS, text.length(), false)
                .child(key);
        JsonNode value = StringNode.valueOf(text);
        try {
            if (spec.shape() == SimpleShape.ANY) {
                value = new LenientJsonReader(text + "\n", 0, false).value(at);
            } else if (spec.nullable() && text.equals("null") && !spec.shape().includes(SimpleShape.TEXT)) {
                value = NullNode.getInstance();
            }
            value = spec.repair(value, at);
            ConstraintKeywords.checkBounds(spec.keywords(), value, at);
        } catch (InvalidInputException ex) {
            at.refuse(ex.reason());
        }
        if (!at.errors().isEmpty()) {
            throw new InvalidDeclarationException(
                    "The default \"%s\" is not valid (%s)."
                            .formatted(text, at.errors().text().substring(2)),
                    "Write a scalar as plain text, and a list or an object as JSON.");
        }
        return value;
    }

    static ObjectShape object(List<Property> properties, ObjectShape.@Nullable AdditionalProperties additional) {
        Set<String> keys = new HashSet<>();
        for (Property property : properties) {
            if (!keys.add(property.name())) {
                throw new InvalidDeclarationException(
                        "The key '" + property.name() + "' is used twice.", "Rename one with @ToolArg(name = ...).");
            }
        }
        return new ObjectShape(properties, additional);
    }

    public static void checkTopLevelKeys(ObjectShape arguments) {
        for (Property property : arguments.properties()) {
            if (!PORTABLE_KEY.matcher(property.name()).matches()) {
                throw new InvalidDeclarationException(
                        "The key '%s' does not match %s, so providers would reject it."
                                .formatted(property.name(), PORTABLE_KEY),
                        "Give it another with @ToolArg(name = ...).");
            }
        }
    }
}
