package dev.agenttools.method;

import dev.agenttools.ToolDefinition;
import java.lang.reflect.Method;
import java.util.function.Supplier;

/**
 * A method that is marked as a tool.
 *
 * @param type the bean's class
 * @param method the most specific declaration, never a bridge
 * @param declaration reads what the annotation says; the handler is still to be set
 */
record ToolMethod(Class<?> type, Method method, Supplier<ToolDefinition.Builder> declaration) {}
