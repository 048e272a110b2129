package dev.agenttools.internal.springai;

import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolSource;
import dev.agenttools.internal.method.MethodConvention;
import dev.agenttools.internal.schema.ArgumentConvention;
import dev.agenttools.internal.schema.ArgumentConvention.Declaration;
import dev.agenttools.internal.support.Definitions;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.ai.tool.annotation.Tool;
import org.springframework.ai.tool.annotation.ToolParam;
import org.springframework.ai.tool.execution.DefaultToolCallResultConverter;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;

/**
 * Reads methods that were written for Spring AI. {@link ToolParam} and {@link ToolContext} hold on any tool method, so
 * that a context parameter is never offered to a model as an argument.
 *
 * @param adopts whether {@link Tool} makes a method a tool
 */
public record SpringAiConvention(boolean adopts) implements MethodConvention, ArgumentConvention {

    private static final String WAY_OUT = "Return the finished text from the method, or take the class out of the "
            + "application context and register its callbacks with SpringAiTools.definition(callback).";

    @Override
    public @Nullable Class<? extends Annotation> annotation() {
        return adopts ? Tool.class : null;
    }

    @Override
    public void describe(Method method, ToolDefinition.Builder definition) {
        Tool tool = Objects.requireNonNull(AnnotatedElementUtils.findMergedAnnotation(method, Tool.class));
        if (tool.resultConverter() != DefaultToolCallResultConverter.class) {
            throw new InvalidToolException(
                    method,
                    "An adopted tool's result is not passed through its resultConverter, so the model would see what "
                            + tool.resultConverter().getSimpleName() + " leaves out.",
                    WAY_OUT);
        }
        if (isImage(method.getReturnType())) {
            throw new InvalidToolException(method, "An adopted tool's image is not encoded as Base64.", WAY_OUT);
        }
        Definitions.from(ToolSource.SPRING_AI, definition);
        if (tool.returnDirect()) {
            definition.returnDirect(true);
        }
        if (!tool.name().isBlank()) {
            definition.name(tool.name());
        }
        if (!tool.description().isBlank()) {
            definition.description(tool.description());
        }
    }

    @Override
    public @Nullable Declaration describe(AnnotatedElement element) {
        ToolParam param = AnnotatedElementUtils.findMergedAnnotation(element, ToolParam.class);
        return param == null ? null : new Declaration("", param.description(), !param.required(), null);
    }

    @Override
    public @Nullable Runnable directCallCheck(Method method) {
        return AnnotatedElementUtils.hasAnnotation(method, Tool.class) ? () -> BypassCheck.run(method) : null;
    }

    @Override
    public boolean injects(Class<?> parameterType) {
        return parameterType == ToolContext.class;
    }

    @Override
    public @Nullable Function<ToolExecutionContext, Object> injector(Class<?> parameterType) {
        return injects(parameterType) ? ToolContexts::toSpringAi : null;
    }

    /** We compare names, because a trimmed runtime has no {@code java.desktop} module. */
    private static boolean isImage(Class<?> type) {
        return ClassUtils.getAllInterfacesForClassAsSet(type).stream()
                .anyMatch(candidate -> candidate.getName().endsWith("RenderedImage"));
    }
}
