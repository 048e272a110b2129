package dev.agenttools.internal.method;

import dev.agenttools.AgentTool;
import dev.agenttools.InvalidToolException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Finds the tool methods of a class, once for the advice and the registry. It sees every bean, so it must be quick. */
public final class ToolMethodScanner {

    private final Map<Class<?>, Map<Method, ToolMethod>> found = new ConcurrentHashMap<>();
    private final Map<Class<?>, Boolean> marks = new ConcurrentHashMap<>();
    private final List<Class<? extends Annotation>> markers = new ArrayList<>(List.of(AgentTool.class));
    private final ProxyRules rules;
    private final List<MethodConvention> conventions;

    /**
     * Creates a scanner.
     *
     * @param proxyTargetClass whether beans are proxied by subclassing even when they have interfaces
     * @param conventions other frameworks' ways to write a tool method
     */
    public ToolMethodScanner(
            boolean proxyTargetClass, List<MethodConvention> conventions, ConfigurableListableBeanFactory beans) {
        this.conventions = conventions;
        conventions.stream()
                .map(MethodConvention::annotation)
                .filter(Objects::nonNull)
                .forEach(markers::add);
        this.rules = new ProxyRules(proxyTargetClass, beans);
    }

    /**
     * The tools of a class, by method.
     *
     * @throws InvalidToolException if one of them could not be guarded
     */
    Map<Method, ToolMethod> scan(Class<?> beanClass) {
        return found.computeIfAbsent(
                ClassUtils.getUserClass(beanClass), type -> mayHaveTools(type) ? inspect(type) : Map.of());
    }

    /** The tool that a call of {@code method}, which may be an interface's or a bridge, ends up in. */
    @Nullable
    ToolMethod find(Class<?> beanClass, Method method) {
        Map<Method, ToolMethod> tools = scan(beanClass);
        ToolMethod exact = tools.get(method);
        return exact != null || tools.isEmpty() ? exact : tools.get(AopUtils.getMostSpecificMethod(method, beanClass));
    }

    /** A first look without merging annotations, which rules out nearly every class. */
    private boolean mayHaveTools(@Nullable Class<?> type) {
        if (type == null || type.getName().startsWith("java.") || type.getName().startsWith("org.springframework.")) {
            return false;
        }
        if (isMarked(type)) {
            return true;
        }
        try {
            for (Method method : type.getDeclaredMethods()) {
                if (isMarked(method)) {
                    return true;
                }
            }
        } catch (LinkageError ex) {
            // A signature names a class that is absent, so Spring could not proxy this one for any advice.
            return false;
        }
        return mayHaveTools(type.getSuperclass())
                || Arrays.stream(type.getInterfaces()).anyMatch(this::mayHaveTools);
    }

    private boolean isMarked(AnnotatedElement element) {
        for (Annotation annotation : element.getDeclaredAnnotations()) {
            if (marks.computeIfAbsent(
                    annotation.annotationType(),
                    type -> markers.stream()
                            .anyMatch(marker -> type == marker || AnnotatedElementUtils.hasAnnotation(type, marker)))) {
                return true;
            }
        }
        return false;
    }

    private Map<Method, ToolMethod> inspect(Class<?> type) {
        Map<Method, MethodDeclaration> annotated = new LinkedHashMap<>();
        for (Class<?> declaring : declaringTypes(type)) {
            annotated.putAll(
                    MethodIntrospector.selectMethods(declaring, (MethodIntrospector.MetadataLookup<MethodDeclaration>)
                            method -> MethodDeclaration.of(method, conventions)));
        }
        AgentTool onClass = AnnotatedElementUtils.findMergedAnnotation(type, AgentTool.class);
        if (onClass != null) {
            Method only = onlyPublicMethod(type);
            MethodDeclaration onMethod = annotated.get(only);
            if (onMethod == null || onMethod.own() == null) {
                annotated.put(only, new MethodDeclaration(only, onClass, conventions));
            }
        }
        Map<Method, ToolMethod> tools = new LinkedHashMap<>();
        annotated.entrySet().stream()
                .sorted(Comparator.comparing(entry -> entry.getKey().toString()))
                .forEach(entry -> {
                    Method method = entry.getKey();
                    rules.check(type, method);
                    tools.put(method, new ToolMethod(type, method, entry.getValue()));
                });
        return tools;
    }

    /** A generated class's methods have no parameter names, so its interfaces stand for it. */
    private static List<Class<?>> declaringTypes(Class<?> type) {
        return Proxy.isProxyClass(type) || ClassUtils.isLambdaClass(type)
                ? List.of(type.getInterfaces())
                : List.of(type);
    }

    private static Method onlyPublicMethod(Class<?> type) {
        List<Method> candidates = declaringTypes(type).stream()
                .flatMap(
                        declaring -> MethodIntrospector.selectMethods(
                                declaring, (ReflectionUtils.MethodFilter) ToolMethodScanner::isOwnPublicMethod)
                                .stream())
                .toList();
        if (candidates.size() != 1) {
            throw new InvalidToolException(
                    type.getName(),
                    "@AgentTool on a class needs exactly one public method, but it has "
                            + (candidates.isEmpty()
                                    ? "none."
                                    : candidates.stream()
                                                    .map(InvalidToolException::placeOf)
                                                    .sorted()
                                                    .toList() + "."),
                    "Move @AgentTool to each method that is a tool.");
        }
        return candidates.get(0);
    }

    /** Leaves out what a class merely inherits from the JDK, such as {@code Function.andThen}, and Spring's own. */
    private static boolean isOwnPublicMethod(Method method) {
        String declaring = method.getDeclaringClass().getName();
        return Modifier.isPublic(method.getModifiers())
                && !Modifier.isStatic(method.getModifiers())
                && !ReflectionUtils.isObjectMethod(method)
                && !declaring.startsWith("org.springframework.")
                && !(method.isDefault() && declaring.startsWith("java."));
    }
}
