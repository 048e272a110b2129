package dev.agenttools.internal.method;

import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolRegistry;
import dev.agenttools.autoconfigure.AgentToolsAutoConfiguration;
import dev.agenttools.support.Fixtures;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.security.Principal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.webmvc.autoconfigure.WebMvcAutoConfiguration;
import org.springframework.core.MethodParameter;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.reactive.BindingContext;
import org.springframework.web.reactive.config.WebFluxConfigurer;
import org.springframework.web.reactive.result.method.SyncHandlerMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.ArgumentResolverConfigurer;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Parameters of endpoints that the application's own code supplies. */
class ResolvedParameterTests {

    private final WebApplicationContextRunner mvc = new WebApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(AgentToolsAutoConfiguration.class, WebMvcAutoConfiguration.class))
            .withBean(MvcResolver.class);

    @ParameterizedTest
    @ValueSource(classes = {ByAnnotation.class, ByType.class, ByInterface.class, FromTheModel.class})
    void parameterThatTheApplicationSuppliesStopsStartUp(Class<?> controller) {
        mvc.withBean(controller)
                .run(context -> assertThat(context).getFailure().hasMessageContaining("'tenant' is supplied by"));
    }

    @Test
    void soDoesOneOfAWebFluxResolver() {
        Fixtures.runner(ByType.class, ReactiveResolver.class)
                .run(context -> assertThat(context).getFailure().hasMessageContaining("ReactiveResolver"));
    }

    @Test
    void soDoesOneOfAToolThatIsListedDuringStartUp() {
        mvc.withBean(EarlyReader.class)
                .withBean(ByType.class)
                .run(context -> assertThat(context).getFailure().hasMessageContaining("MvcResolver"));
    }

    @Test
    void whatAClientWouldSendOrTheCallSuppliesIsNoMistake() {
        mvc.withBean(EarlyReader.class)
                .withBean(Ordinary.class)
                .run(context ->
                        assertThat(context.getBean(ToolRegistry.class).tools()).hasSize(2));
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface CurrentTenant {}

    record Tenant(String id) {}

    static class MvcResolver implements WebMvcConfigurer, HandlerMethodArgumentResolver {

        @Override
        public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
            resolvers.add(this);
        }

        @Override
        public boolean supportsParameter(MethodParameter parameter) {
            return parameter.hasParameterAnnotation(CurrentTenant.class)
                    || parameter.getParameterType() == Tenant.class;
        }

        @Override
        public Object resolveArgument(
                MethodParameter parameter,
                ModelAndViewContainer model,
                NativeWebRequest request,
                WebDataBinderFactory binders) {
            return null;
        }
    }

    static class ReactiveResolver implements WebFluxConfigurer, SyncHandlerMethodArgumentResolver {

        @Override
        public void configureArgumentResolvers(ArgumentResolverConfigurer resolvers) {
            resolvers.addCustomResolver(this);
        }

        @Override
        public boolean supportsParameter(MethodParameter parameter) {
            return parameter.getParameterType() == Tenant.class;
        }

        @Override
        public Object resolveArgumentValue(
                MethodParameter parameter, BindingContext binding, ServerWebExchange exchange) {
            return null;
        }
    }

    /** The web layer depends on it, so it lists the tools before that exists. */
    static class EarlyReader implements WebMvcConfigurer {

        EarlyReader(ToolRegistry tools) {
            tools.tools();
        }
    }

    @RestController
    static class ByAnnotation {
        @AgentTool(description = "Lists")
        @GetMapping("/a")
        public void list(@CurrentTenant String tenant) {}
    }

    @RestController
    static class ByType {
        @AgentTool(description = "Lists")
        @GetMapping("/a")
        public void list(int page, Tenant tenant) {}
    }

    interface Api {
        @GetExchange("/a")
        void list(@CurrentTenant String tenant);
    }

    @RestController
    static class ByInterface implements Api {
        @Override
        @AgentTool(description = "Lists")
        public void list(String tenant) {}
    }

    @RestController
    static class FromTheModel {
        @AgentTool(description = "Lists")
        @GetMapping("/a")
        public void list(@ModelAttribute("tenant") String tenant) {}
    }

    @RestController
    static class Ordinary {
        @AgentTool(description = "Creates")
        @GetMapping("/a")
        public void create(@RequestBody Tenant tenant, @ModelAttribute Tenant parent, int page, Principal user) {}

        @AgentTool(description = "Is no endpoint")
        public void rename(Tenant tenant) {}
    }
}
