package dev.agenttools.internal.method;

import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.binding.MethodBinder;
import dev.agenttools.internal.engine.BoundArguments;
import dev.agenttools.internal.engine.Futures;
import dev.agenttools.internal.security.AuthenticationValues;
import dev.agenttools.internal.support.Keys;
import java.security.Principal;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.Nullness;
import org.springframework.core.ResolvableType;
import org.springframework.expression.EvaluationException;
import org.springframework.expression.ParseException;
import org.springframework.util.ClassUtils;

/**
 * The parameters of one method that come from the call's authentication. Its methods run on the calling thread, which
 * has no authentication of another user than the call's.
 */
final class AuthenticatedParameters {

    private final List<Injected> parameters = new ArrayList<>();

    private record Injected(int index, Class<?> type, boolean nullable, Supplier<@Nullable Object> source) {

        @Nullable
        Object valueFor(ToolExecutionContext context) {
            Object value = source.get();
            if (value != null && Futures.isMono(type)) {
                return Monos.of(CompletableFuture.completedFuture(value));
            }
            String userId = context.userId();
            if (value == null && userId != null && type == Principal.class) {
                return new NamedUser(userId);
            }
            return ClassUtils.resolvePrimitiveIfNecessary(type).isInstance(value) ? value : null;
        }
    }

    private record NamedUser(String name) implements Principal {
        @Override
        public String getName() {
            return name;
        }
    }

    AuthenticatedParameters(ToolMethod method, MethodBinder binder, BeanFactory beans) {
        binder.authenticatedParameters().forEach((index, declarations) -> {
            Class<?> type = ResolvableType.forMethodParameter(method.method(), index, method.type())
                    .toClass();
            boolean nullable = declarations.stream().anyMatch(each -> Nullness.forParameter(each) == Nullness.NULLABLE);
            try {
                parameters.add(new Injected(index, type, nullable, AuthenticationValues.sourceOf(declarations, beans)));
            } catch (ParseException ex) {
                throw new InvalidToolException(
                        method.method(),
                        "The expression of a parameter is not valid: " + ex.getMessage(),
                        "Correct it.");
            }
        });
    }

    /**
     * Fills the parameters in a model's arguments.
     *
     * @throws ToolException if one that is not nullable has no value, since null might select every user's data
     */
    BoundArguments inject(BoundArguments arguments, ToolExecutionContext context) {
        for (Injected parameter : parameters) {
            Object value = parameter.valueFor(context);
            if (value == null && !parameter.nullable()) {
                throw new ToolException(new ToolError(
                        ToolErrorCode.PERMISSION_DENIED, "The tool did not run, because it needs a signed-in user."));
            }
            arguments.values()[parameter.index()] = value;
        }
        return identify(arguments, context, (parameter, value) -> true);
    }

    /** Makes the values that a Java caller passed a part of the call's identity. */
    BoundArguments asPassed(BoundArguments arguments, ToolExecutionContext context) {
        return identify(arguments, context, (parameter, value) -> isOwn(parameter, value, context));
    }

    private static boolean isOwn(Injected parameter, Object value, ToolExecutionContext context) {
        try {
            return value.equals(parameter.valueFor(context));
        } catch (EvaluationException principalOfAnotherType) {
            return false;
        }
    }

    /**
     * The user's id stands for their own principal, which may change with each token. A simple value, such as a
     * tenant claim, identifies itself. Any other object may be another user's, so that call matches no other.
     */
    private BoundArguments identify(
            BoundArguments arguments, ToolExecutionContext context, BiPredicate<Injected, Object> isOwn) {
        if (parameters.isEmpty()) {
            return arguments;
        }
        List<String> identities = new ArrayList<>();
        for (Injected parameter : parameters) {
            Object value = arguments.values()[parameter.index()];
            if (value == null || BeanUtils.isSimpleValueType(value.getClass())) {
                identities.add(value == null ? "none" : "value " + value);
            } else {
                identities.add(
                        isOwn.test(parameter, value)
                                ? "own " + context.userId()
                                : UUID.randomUUID().toString());
            }
        }
        return arguments.withInjected(Keys.of(identities.toArray(String[]::new)));
    }
}
