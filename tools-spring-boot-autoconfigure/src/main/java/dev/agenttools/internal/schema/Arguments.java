package dev.agenttools.internal.schema;

import dev.agenttools.internal.binding.BindingRules;
import dev.agenttools.internal.repair.Limits;
import dev.agenttools.internal.repair.LooseJson;
import dev.agenttools.internal.repair.Place;
import dev.agenttools.internal.repair.Unreadable;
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
public final class Arguments {

    private static final Pattern PORTABLE_KEY = Pattern.compile("[a-zA-Z0-9_.-]{1,64}");

    private static final Limits LIMITS_OF_DEFAULTS = new Limits(Integer.MAX_VALUE, 32);

    private Arguments() {}

    /**
     * Creates a property.
     *
     * @param hasOwnDefault whether Java or Kotlin supplies a value when the binder does not
     */
    static Property property(Declaration declaration, String key, JavaType type, Slot slot, boolean hasOwnDefault) {
        String defaultText = declaration.defaultValue();
        boolean hasDefault = hasOwnDefault || defaultText != null;
        boolean optional = slot.nullable() || declaration.optional();
        if (optional && !hasDefault && type.isPrimitive()) {
            throw new Mistake(
                    "It is optional, but the type " + type.getRawClass() + " cannot be absent.",
                    "Give it a default, or use the wrapper type.");
        }
        // Where there is a default, a null stands for it, and so must not reach the value.
        Slot used = slot.with(slot.shape() == Plain.ANY ? Plain.NOT_NULL : slot.shape(), optional && !hasDefault)
                .described(declaration.description());
        Supplier<JsonNode> fallback = null;
        if (defaultText != null) {
            fallback = SingletonSupplier.of(() -> parseDefault(key, defaultText, slot));
        } else if (TypeShapes.isOptional(type) && !hasOwnDefault) {
            fallback = NullNode::getInstance;
        }
        return new Property(key, List.of(), used, !optional && !hasDefault, fallback);
    }

    private static JsonNode parseDefault(String key, String text, Slot slot) {
        Place at = Place.root(BindingRules.STRICT, LIMITS_OF_DEFAULTS, text.length(), false)
                .child(key);
        JsonNode value = StringNode.valueOf(text);
        try {
            if (slot.shape() == Plain.ANY) {
                value = new LooseJson(text + "\n", 0, false).value(at);
            } else if (slot.nullable() && text.equals("null") && !slot.shape().includes(Plain.TEXT)) {
                value = NullNode.getInstance();
            }
            value = slot.repair(value, at);
            Constraints.checkBounds(slot.keywords(), value, at);
        } catch (Unreadable ex) {
            at.refuse(ex.reason());
        }
        if (!at.problems().isEmpty()) {
            throw new Mistake(
                    "The default \"%s\" is not valid (%s)."
                            .formatted(text, at.problems().text().substring(2)),
                    "Write a scalar as plain text, and a list or an object as JSON.");
        }
        return value;
    }

    static ObjectShape object(List<Property> properties, ObjectShape.@Nullable Others others) {
        Set<String> keys = new HashSet<>();
        for (Property property : properties) {
            if (!keys.add(property.name())) {
                throw new Mistake(
                        "The key '" + property.name() + "' is used twice.", "Rename one with @ToolArg(name = ...).");
            }
        }
        return new ObjectShape(properties, others);
    }

    public static void checkTopLevelKeys(ObjectShape arguments) {
        for (Property property : arguments.properties()) {
            if (!PORTABLE_KEY.matcher(property.name()).matches()) {
                throw new Mistake(
                        "The key '%s' does not match %s, so providers would reject it."
                                .formatted(property.name(), PORTABLE_KEY),
                        "Give it another with @ToolArg(name = ...).");
            }
        }
    }
}
