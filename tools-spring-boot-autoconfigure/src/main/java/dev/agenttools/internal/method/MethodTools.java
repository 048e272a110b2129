package dev.agenttools.internal.method;

import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolConfig;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolException;
import dev.agenttools.ToolHandler;
import dev.agenttools.ToolResult;
import dev.agenttools.Toolbox;
import dev.agenttools.Toolset;
import dev.agenttools.internal.binding.ArgumentBinders;
import dev.agenttools.internal.binding.MethodBinder;
import dev.agenttools.internal.engine.Tool;
import dev.agenttools.internal.registry.ToolFactory;
import dev.agenttools.internal.settings.EffectiveSettings;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import tools.jackson.databind.JsonNode;

/** Builds the one tool of each method, so that registry calls and direct calls share its limits and its state. */
public final class MethodTools {

    private final ToolFactory factory;
    private final ArgumentBinders binders;
    private final Supplier<? extends Toolbox> registry;
    private final BeanFactory beans;
    private final Map<ToolMethod, AdvisedMethod> byMethod = new ConcurrentHashMap<>();
    private final Map<String, AdvisedMethod> byName = new ConcurrentHashMap<>();

    public MethodTools(
            ToolFactory factory, ArgumentBinders binders, Supplier<? extends Toolbox> registry, BeanFactory beans) {
        this.beans = beans;
        this.factory = factory;
        this.binders = binders;
        this.registry = registry;
    }

    AdvisedMethod advisedMethod(ToolMethod method) {
        AdvisedMethod known = byMethod.get(method);
        if (known != null) {
            return known;
        }
        // Not computeIfAbsent: building a tool can create beans, which can call other tools.
        AdvisedMethod created = create(method);
        AdvisedMethod first = byMethod.putIfAbsent(method, created);
        return first != null ? first : created;
    }

    private AdvisedMethod create(ToolMethod method) {
        Toolset toolset = AnnotatedElementUtils.findMergedAnnotation(method.type(), Toolset.class);
        ToolDefinition definition = define(method, toolset == null ? "" : toolset.name());
        // A lazy bean is found by its declared type, and turns out to be of a subtype when it is called.
        AdvisedMethod declared = byName.get(definition.name());
        if (declared != null && declared.type() != method.type() && isInherited(declared, method)) {
            return declared;
        }
        Tool tool = factory.create(
                definition,
                InvalidToolException.placeOf(method.method()),
                rules -> binders.forMethod(method.method(), method.type(), rules));
        if (toolset != null && toolset.safe()) {
            checkSafe(method.method(), tool);
        }
        AdvisedMethod created = new AdvisedMethod(method, tool, (MethodBinder) tool.binder(), beans);
        byName.putIfAbsent(definition.name(), created);
        return created;
    }

    private static boolean isInherited(AdvisedMethod declared, ToolMethod actual) {
        return declared.type().isAssignableFrom(actual.type())
                && declared.method().getName().equals(actual.method().getName())
                && declared.method().getParameterCount() == actual.method().getParameterCount();
    }

    private ToolDefinition define(ToolMethod method, String toolset) {
        ToolDefinition.Builder builder = method.declaration().define();
        // The generated class of an HTTP client has a name such as $Proxy86, which changes from run to run.
        Class<?> named = Proxy.isProxyClass(method.type()) ? method.method().getDeclaringClass() : method.type();
        builder.toolset(toolset.isBlank() ? named.getSimpleName() : toolset);
        try {
            String name = builder.handler((arguments, context) -> null).build().name();
            return builder.handler(throughRegistry(name)).build();
        } catch (InvalidToolException ex) {
            throw new InvalidToolException(method.method(), ex.problem(), ex.fix());
        }
    }

    /** The registry calls the proxy, not this. It is for a copy of the definition, which must not skip the guards. */
    private ToolHandler<JsonNode> throughRegistry(String name) {
        return (arguments, context) -> {
            ToolResult result = registry.get().call(name, arguments.toString(), context);
            if (result.error().isPresent()) {
                throw new ToolException(result.error().get());
            }
            return result.content();
        };
    }

    private static void checkSafe(Method method, Tool tool) {
        EffectiveSettings settings = tool.settings();
        String subject = "Tool '%s' is in the safe toolset '%s', but "
                .formatted(tool.definition().name(), tool.definition().toolset());
        if (!settings.readOnly()) {
            throw new InvalidToolException(
                    method,
                    subject + "is not read-only.",
                    "Declare it readOnly if it is, or move it to another class.");
        }
        if (settings.timeout().compareTo(ToolConfig.NONE) >= 0) {
            throw new InvalidToolException(
                    method,
                    subject + "has no timeout (set at "
                            + settings.originOf("timeout").place() + ").",
                    "Give it a timeout, or move it to another class.");
        }
    }
}
