package dev.agenttools.method;

import java.lang.reflect.Method;

/**
 * A method that is marked as a tool.
 *
 * @param type the bean's class
 * @param method the most specific declaration, never a bridge
 * @param declaration what its annotations say
 */
record ToolMethod(Class<?> type, Method method, MethodDeclaration declaration) {}
