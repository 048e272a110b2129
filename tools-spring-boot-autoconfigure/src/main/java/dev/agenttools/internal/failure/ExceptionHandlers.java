package dev.agenttools.internal.failure;

import dev.agenttools.internal.support.Responses;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.stereotype.Controller;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.method.annotation.ExceptionHandlerMethodResolver;

/**
 * Knows which exceptions the application's web layer has an answer of its own for. Wrapping those would change the
 * answer: Spring looks at a cause only if no handler takes the wrapper, and a catch-all handler takes any.
 */
public final class ExceptionHandlers {

    private final SingletonSupplier<Predicate<Throwable>> handled;

    public ExceptionHandlers(ListableBeanFactory beans) {
        this.handled = SingletonSupplier.of(() -> Responses.SPRING_WEB ? Present.handledIn(beans) : failure -> false);
    }

    /** Whether the exception names its status, or has an {@code @ExceptionHandler} other than a catch-all. */
    public boolean handles(Throwable failure) {
        return handled.obtain().test(failure);
    }

    private static final class Present {

        static Predicate<Throwable> handledIn(ListableBeanFactory beans) {
            List<ExceptionHandlerMethodResolver> resolvers = Stream.of(ControllerAdvice.class, Controller.class)
                    .flatMap(annotation -> Stream.of(beans.getBeanNamesForAnnotation(annotation)))
                    .map(beans::getType)
                    .filter(Objects::nonNull)
                    .map(type -> new ExceptionHandlerMethodResolver(ClassUtils.getUserClass(type)))
                    .toList();
            return failure -> HttpFailures.ofOwnStatus(failure) != null
                    || resolvers.stream().anyMatch(resolver -> hasOwnHandler(resolver, failure));
        }

        private static boolean hasOwnHandler(ExceptionHandlerMethodResolver resolver, Throwable failure) {
            Method handler = resolver.resolveMethodByThrowable(failure);
            return handler != null && !handler.equals(resolver.resolveMethodByExceptionType(RuntimeException.class));
        }
    }
}
