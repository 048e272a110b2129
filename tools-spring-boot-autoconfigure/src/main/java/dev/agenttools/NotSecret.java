package dev.agenttools;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a property of a tool's result that a model may see although it looks like a secret, such as a token for the
 * next call or a payment link. Put it on a record component, a field or a getter.
 *
 * <p>It covers a string, a number or a list of them; the properties of a nested object are judged one by one. The
 * application's own secrets and the matches of its patterns are <b>still masked</b> inside the value.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface NotSecret {}
