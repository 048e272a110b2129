package dev.agenttools.internal.method;

import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Another framework's way to write a tool method. Declare one as an infrastructure bean: it is needed very early. */
public interface MethodConvention {

    /** The annotation that makes a method a tool, or null if none does. */
    @Nullable
    Class<? extends Annotation> annotation();

    /**
     * Copies what the annotation on a method says into its definition.
     *
     * @throws dev.agenttools.InvalidToolException if it asks for something that cannot be kept
     */
    void describe(Method method, ToolDefinition.Builder definition);

    /** What fills a parameter of this type, or null if the type is not the framework's own. */
    @Nullable
    Function<ToolExecutionContext, Object> injector(Class<?> parameterType);

    /** What each direct call of a method must pass, or null. It throws if the framework itself is the caller. */
    @Nullable
    Runnable directCallCheck(Method method);
}
