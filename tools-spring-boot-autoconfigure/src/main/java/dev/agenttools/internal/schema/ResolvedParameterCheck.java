package dev.agenttools.internal.schema;

import dev.agenttools.InvalidToolException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.core.MethodParameter;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotatedMethod;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.stereotype.Controller;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.reactive.config.WebFluxConfigurer;
import org.springframework.web.reactive.result.method.HandlerMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.ArgumentResolverConfigurer;
import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;

/**
 * Refuses an endpoint's parameter that the application itself supplies, through an argument resolver or a model
 * attribute. Such a value is often the user or the tenant, and would be published for a model to choose.
 */
public final class ResolvedParameterCheck implements ArgumentConvention, SmartInitializingSingleton {

    private static final boolean MVC = isPresent("org.springframework.web.servlet.DispatcherServlet");
    private static final boolean WEBFLUX = isPresent("org.springframework.web.reactive.DispatcherHandler");

    private final ListableBeanFactory beans;
    private final Queue<MethodParameter> unchecked = new ConcurrentLinkedQueue<>();
    private volatile boolean started;

    public ResolvedParameterCheck(ListableBeanFactory beans) {
        this.beans = beans;
    }

    /** Declares nothing. A tool may be read while the web layer is being created, so the check waits for that. */
    @Override
    public @Nullable Declaration describe(AnnotatedElement element) {
        if (element instanceof Parameter parameter
                && parameter.getDeclaringExecutable() instanceof Method method
                && isEndpoint(method)) {
            int index = MethodParameter.forParameter(parameter).getParameterIndex();
            unchecked.add(new AnnotatedMethod(method).getMethodParameters()[index]);
            if (started) {
                checkAll();
            }
        }
        return null;
    }

    @Override
    public void afterSingletonsInstantiated() {
        started = true;
        checkAll();
    }

    private void checkAll() {
        for (MethodParameter parameter = unchecked.poll(); parameter != null; parameter = unchecked.poll()) {
            String supplier = supplierOf(parameter);
            if (supplier != null) {
                throw new InvalidToolException(
                        (Method) parameter.getExecutable(),
                        "Parameter '" + parameter.getParameter().getName() + "' is supplied by " + supplier
                                + ". A tool call has no such value, and a model must not choose it.",
                        "Put @AgentTool on a method without it, which can take a ToolExecutionContext or a Principal.");
            }
        }
    }

    private @Nullable String supplierOf(MethodParameter parameter) {
        ModelAttribute attribute = parameter.getParameterAnnotation(ModelAttribute.class);
        if (attribute != null && !(attribute.name().isEmpty() && attribute.binding())) {
            return "a model attribute";
        }
        // Spring asks its own resolvers first.
        if (MergedAnnotations.from(parameter.getParameterAnnotations()).stream()
                .map(MergedAnnotation::getType)
                .anyMatch(type -> type.getPackage() == RequestMapping.class.getPackage())) {
            return null;
        }
        return Stream.concat(
                        MVC ? Mvc.resolversOf(parameter, beans) : Stream.of(),
                        WEBFLUX ? WebFlux.resolversOf(parameter, beans) : Stream.of())
                .map(resolver -> ClassUtils.getShortName(resolver.getClass()))
                .findFirst()
                .orElse(null);
    }

    private static boolean isEndpoint(Method method) {
        return AnnotatedElementUtils.hasAnnotation(method, RequestMapping.class)
                || (AnnotatedElementUtils.hasAnnotation(method, HttpExchange.class)
                        && AnnotatedElementUtils.hasAnnotation(method.getDeclaringClass(), Controller.class));
    }

    private static boolean isPresent(String type) {
        return ClassUtils.isPresent(type, ResolvedParameterCheck.class.getClassLoader());
    }

    private static final class Mvc {

        static Stream<?> resolversOf(MethodParameter parameter, ListableBeanFactory beans) {
            return beans.getBeanProvider(RequestMappingHandlerAdapter.class).stream()
                    .flatMap(adapter -> Stream.ofNullable(adapter.getCustomArgumentResolvers()))
                    .flatMap(List::stream)
                    .filter(resolver -> resolver.supportsParameter(parameter));
        }
    }

    /** WebFlux does not tell its resolvers, so each configurer is asked for them again. */
    private static final class WebFlux extends ArgumentResolverConfigurer {

        private final List<HandlerMethodArgumentResolver> resolvers = new ArrayList<>();

        static Stream<?> resolversOf(MethodParameter parameter, ListableBeanFactory beans) {
            WebFlux collector = new WebFlux();
            beans.getBeanProvider(WebFluxConfigurer.class)
                    .forEach(configurer -> configurer.configureArgumentResolvers(collector));
            return collector.resolvers.stream().filter(resolver -> resolver.supportsParameter(parameter));
        }

        @Override
        public void addCustomResolver(HandlerMethodArgumentResolver... added) {
            resolvers.addAll(List.of(added));
        }
    }
}
