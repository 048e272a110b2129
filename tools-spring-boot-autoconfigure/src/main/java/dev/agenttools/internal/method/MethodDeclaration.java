package dev.agenttools.internal.method;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.schema.KotlinSupport;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotatedElementUtils;

/** What a method's annotations say. Where {@link AgentTool} and another framework's both speak, ours wins. */
record MethodDeclaration(Method method, @Nullable AgentTool own, List<MethodConvention> conventions) {

    /** The declaration of a method, or null if it is no tool. */
    static @Nullable MethodDeclaration of(Method method, List<MethodConvention> conventions) {
        AgentTool own = AnnotatedElementUtils.findMergedAnnotation(method, AgentTool.class);
        return own != null || conventions.stream().anyMatch(convention -> marks(convention, method))
                ? new MethodDeclaration(method, own, conventions)
                : null;
    }

    /** Starts the definition, whose handler is still to be set. */
    ToolDefinition.Builder define() {
        ToolDefinition.Builder builder =
                own != null ? AgentToolReader.read(own, method) : ToolDefinition.builder(KotlinSupport.nameOf(method));
        for (MethodConvention convention : conventions) {
            if (marks(convention, method)) {
                convention.describe(method, builder);
            }
        }
        if (own != null && !own.name().isEmpty()) {
            builder.name(own.name());
        }
        if (own != null && !own.description().isBlank()) {
            builder.description(own.description());
        }
        return builder;
    }

    /** What fills the parameters that have another framework's types, by position. */
    Map<Integer, Function<ToolExecutionContext, Object>> injectors() {
        Map<Integer, Function<ToolExecutionContext, Object>> injectors = new HashMap<>();
        Class<?>[] parameters = method.getParameterTypes();
        for (int slot = 0; slot < parameters.length; slot++) {
            for (MethodConvention convention : conventions) {
                Function<ToolExecutionContext, Object> injector = convention.injector(parameters[slot]);
                if (injector != null) {
                    injectors.put(slot, injector);
                }
            }
        }
        return Map.copyOf(injectors);
    }

    List<Runnable> directCallChecks() {
        return conventions.stream()
                .map(convention -> convention.directCallCheck(method))
                .filter(Objects::nonNull)
                .toList();
    }

    private static boolean marks(MethodConvention convention, Method method) {
        Class<? extends Annotation> annotation = convention.annotation();
        return annotation != null && AnnotatedElementUtils.hasAnnotation(method, annotation);
    }
}
