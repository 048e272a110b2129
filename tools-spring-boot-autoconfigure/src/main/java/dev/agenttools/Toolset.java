package dev.agenttools;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Names the group that a class's tools form, for {@link Toolbox#inToolset} and for settings under
 * {@code agent.tools.toolsets}. The tools of a class without it form a toolset with the class's simple name.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Toolset {

    /** The toolset's name. Empty uses the class's simple name. */
    String name() default "";

    /** Stops start-up unless every tool of the class is read-only and has a timeout, after overrides. */
    boolean safe() default false;
}
