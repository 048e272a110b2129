package dev.agenttools;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Describes a tool's parameter, or a component of a record among its arguments. A value is required unless it has a
 * {@link #defaultValue()}, is an {@code Optional} or is {@code @Nullable}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.PARAMETER, ElementType.RECORD_COMPONENT, ElementType.FIELD, ElementType.METHOD})
public @interface ToolArg {

    /** Stands for "no default", so that the empty string can be one. */
    String NO_DEFAULT = "\n\u0000no default\u0000\n";

    /** The key in the arguments object. Empty uses the Java name. */
    String name() default "";

    /** Tells a model what to send. Empty uses the Javadoc, if the annotation processor recorded it. */
    String description() default "";

    /** The value when the model sends none: plain text for a scalar, JSON for a list or an object. */
    String defaultValue() default NO_DEFAULT;
}
