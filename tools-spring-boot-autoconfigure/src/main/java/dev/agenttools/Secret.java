package dev.agenttools;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a property of a tool's result that a model must not see, whatever its name. Put it on a record component, a
 * field or a getter. Any value but {@code null} is written as {@code "[REDACTED]"}, <b>also when redaction is turned
 * off</b>. It wins over {@link NotSecret} and {@code redaction.keep}. The application's own JSON is not affected.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface Secret {}
