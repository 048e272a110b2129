package dev.agenttools.internal.schema;

import java.lang.reflect.AnnotatedElement;
import org.jspecify.annotations.Nullable;

/**
 * A way to declare arguments other than {@code @ToolArg}, such as another framework's annotation. Declare one as a bean.
 * Where both set an attribute, {@code @ToolArg} wins.
 */
public interface ArgumentConvention {

    /** What the annotations on a parameter, field or accessor say about it, or null if there are none. */
    default @Nullable Declaration describe(AnnotatedElement element) {
        return null;
    }

    /** Whether a method's parameter of this type is supplied by the caller, so that a model never sees it. */
    default boolean injects(Class<?> parameterType) {
        return false;
    }

    /**
     * What is declared about one argument.
     *
     * @param name the key, or empty for the Java name
     * @param description the text for a model, or empty
     * @param optional whether the value may be left out although it has no default and is not nullable
     * @param defaultValue plain text for a scalar, JSON for a list or an object, or null for none
     */
    record Declaration(
            String name,
            String description,
            boolean optional,
            @Nullable String defaultValue) {}
}
