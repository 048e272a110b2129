package dev.agenttools.internal.method;

import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.binding.MethodBinder;
import dev.agenttools.internal.engine.Futures;
import dev.agenttools.internal.engine.Tool;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.ResolvableType;

/** A tool's method, with what its signature says about calling it. */
final class AdvisedMethod {

    /** How the method hands back its value. */
    enum Returns {
        VALUE,
        FUTURE,
        MONO
    }

    private final ToolMethod declared;
    private final Tool tool;
    private final MethodBinder binder;
    private final int[] contextSlots;
    private final Map<Integer, Function<ToolExecutionContext, Object>> injectors;
    private final AuthenticatedParameters authenticated;
    private final List<Runnable> directCallChecks;
    private final Returns returns;
    private final ResolvableType valueType;
    private final boolean isVoid;

    AdvisedMethod(ToolMethod declared, Tool tool, MethodBinder binder, BeanFactory beans) {
        this.authenticated = new AuthenticatedParameters(declared, binder, beans);
        this.declared = declared;
        this.tool = tool;
        this.binder = binder;
        Class<?>[] parameters = declared.method().getParameterTypes();
        this.contextSlots = IntStream.range(0, parameters.length)
                .filter(i -> parameters[i] == ToolExecutionContext.class)
                .toArray();
        this.injectors = declared.declaration().injectors();
        this.directCallChecks = declared.declaration().directCallChecks();
        ResolvableType returned = ResolvableType.forMethodReturnType(declared.method(), declared.type());
        if (Futures.isDeferred(returned.toClass())) {
            this.returns = Futures.isMono(returned.toClass()) ? Returns.MONO : Returns.FUTURE;
            returned = returned.getGeneric(0);
        } else {
            this.returns = Returns.VALUE;
        }
        Class<?> value = returned.toClass();
        this.valueType = returned;
        this.isVoid =
                value == void.class || value == Void.class || value.getName().equals("kotlin.Unit");
    }

    Class<?> type() {
        return declared.type();
    }

    Method method() {
        return declared.method();
    }

    Tool tool() {
        return tool;
    }

    MethodBinder binder() {
        return binder;
    }

    AuthenticatedParameters authenticated() {
        return authenticated;
    }

    Returns returns() {
        return returns;
    }

    ResolvableType valueType() {
        return valueType;
    }

    boolean isVoid() {
        return isVoid;
    }

    void checkDirectCall() {
        directCallChecks.forEach(Runnable::run);
    }

    /** The context that a Java caller passed, if the method takes one. */
    @Nullable
    ToolExecutionContext contextIn(@Nullable Object[] arguments) {
        return contextSlots.length == 0 ? null : (ToolExecutionContext) arguments[contextSlots[0]];
    }

    /** The arguments with the context in each parameter that takes it. */
    @Nullable
    Object[] withContext(@Nullable Object[] arguments, ToolExecutionContext context) {
        if (contextSlots.length == 0 && injectors.isEmpty()) {
            return arguments;
        }
        @Nullable Object[] filled = arguments.clone();
        for (int slot : contextSlots) {
            filled[slot] = context;
        }
        injectors.forEach((slot, injector) -> {
            // A Java caller's own value stands.
            if (filled[slot] == null) {
                filled[slot] = injector.apply(context);
            }
        });
        return filled;
    }
}
