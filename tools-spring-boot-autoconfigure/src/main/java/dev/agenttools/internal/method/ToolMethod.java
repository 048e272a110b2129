package dev.agenttools.internal.method;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * A method that is marked as a tool.
 *
 * @param type the bean's class
 * @param method the most specific declaration, never a bridge
 * @param declaration what its annotations say
 */
record ToolMethod(Class<?> type, Method method, MethodDeclaration declaration) {

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ToolMethod that && type == that.type && method.equals(that.method);
    }

    /** Every call looks its method up, and hashing an annotation is slow. */
    @Override
    public int hashCode() {
        return method.hashCode();
    }
}
