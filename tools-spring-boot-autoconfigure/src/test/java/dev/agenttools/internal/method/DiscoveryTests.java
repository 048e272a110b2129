package dev.agenttools.internal.method;

import static dev.agenttools.ToolErrorCode.EXECUTION_ERROR;
import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.awaitIgnoringInterrupts;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolArg;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolCallEvent;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolSource;
import dev.agenttools.Toolset;
import dev.agenttools.autoconfigure.AgentToolsAutoConfiguration;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.context.event.EventListener;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.stereotype.Component;
import org.springframework.web.context.annotation.RequestScope;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

class DiscoveryTests {

    @Test
    void methodIsListedWithWhatItsAnnotationsSay() {
        runner(Orders.class).run(context -> {
            assertThat(tools(context).tools())
                    .extracting(ToolDefinition::name)
                    .containsExactly("composed", "find_orders");
            ToolDefinition find = tools(context).find("find_orders").orElseThrow();
            assertThat(find)
                    .extracting(
                            ToolDefinition::description,
                            ToolDefinition::category,
                            ToolDefinition::toolset,
                            ToolDefinition::source,
                            ToolDefinition::readOnly)
                    .containsExactly("Finds orders", "database", "shop", ToolSource.METHOD, true);
            assertThat(find.inputSchema()).contains("email", "limit").doesNotContain("context");
            assertThat(content(tools(context).call("find_orders", "{\"email\":\"a\"}", user("u1"))))
                    .isEqualTo("a/10/u1");
        });
    }

    @Test
    void annotationOnAClassMakesItsOnePublicMethodTheTool() {
        runner(Shouter.class).run(context -> {
            assertThat(tools(context).tools())
                    .extracting(ToolDefinition::name, ToolDefinition::toolset)
                    .containsExactly(tuple("shout", "Shouter"));
            assertThat(content(tools(context).call("shout", "{\"text\":\"a\"}")))
                    .isEqualTo("a!");
        });
    }

    @Test
    void annotationDoesNotMakeABean() {
        runner().run(context -> assertThat(tools(context).tools()).isEmpty());
        assertThat(AnnotatedElementUtils.hasAnnotation(Shouter.class, Component.class))
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void annotationOnAnInterfaceWorksWithEitherKindOfProxy(boolean cglib) {
        runner(EnglishGreeter.class)
                .withPropertyValues("spring.aop.proxy-target-class=" + cglib)
                .run(context -> {
                    Greeter greeter = context.getBean(Greeter.class);
                    assertThat(AopUtils.isCglibProxy(greeter)).isEqualTo(cglib);
                    assertThat(content(tools(context).call("greet", "{\"name\":\"a\"}")))
                            .startsWith("a on agent-tool-");
                    assertThat(greeter.greet("b")).startsWith("b on agent-tool-");
                });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void genericBaseClassIsResolvedForItsBean(boolean cglib) {
        runner(ItemStore.class)
                .withPropertyValues("spring.aop.proxy-target-class=" + cglib)
                .run(context -> {
                    assertThat(content(tools(context).call("save", "{\"entity\":{\"sku\":\"a\"}}")))
                            .isEqualTo("Item[sku=a]");
                    assertThat(content(tools(context).call("check", "{\"entity\":{\"sku\":\"b\"}}")))
                            .isEqualTo("b");
                });
    }

    @Test
    void lazyBeanIsCreatedByItsFirstCallAndAPrototypeByEach() {
        runner(LazyAndPrototype.class).run(context -> {
            assertThat(context.getBeanFactory().containsSingleton("greeter")).isFalse();
            assertThat(content(tools(context).call("greet", "{\"name\":\"a\"}")))
                    .startsWith("a on agent-tool-");
            assertThat(content(tools(context).call("count", ""))).isEqualTo("1");
            assertThat(content(tools(context).call("count", ""))).isEqualTo("1");
            assertThat(context.getBean(LazyAndPrototype.class).calls).containsExactly("greet", "count", "count");
        });
    }

    @Test
    void lazyBeanWhoseConstructorHangsTimesOut() {
        CountDownLatch release = new CountDownLatch(1);
        Supplier<Counter> slow = () -> {
            awaitIgnoringInterrupts(release);
            return new Counter();
        };
        runner().withBean("counter", Counter.class, slow, definition -> definition.setLazyInit(true))
                .withPropertyValues("agent.tools.timeout=200ms")
                .run(context -> {
                    assertThat(tools(context).call("count", "").outcome()).isEqualTo("timeout_error");
                    release.countDown();
                });
    }

    @Test
    void requestScopedBeanIsTheCurrentRequests() {
        new WebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(AgentToolsAutoConfiguration.class))
                .withUserConfiguration(PerRequest.class)
                .run(context -> {
                    for (int request = 0; request < 2; request++) {
                        RequestContextHolder.setRequestAttributes(
                                new ServletRequestAttributes(new MockHttpServletRequest()));
                        try {
                            assertThat(content(tools(context).call("count", "")))
                                    .isEqualTo("1");
                            assertThat(context.getBean(Counter.class).count()).isEqualTo(2);
                            assertThat(content(tools(context)
                                            .callAsync(new ToolCall("", "count", ""), NOBODY)
                                            .get()))
                                    .isEqualTo("3");
                        } finally {
                            RequestContextHolder.resetRequestAttributes();
                        }
                    }
                    failure(tools(context).call("count", ""), EXECUTION_ERROR);
                });
    }

    @Test
    void toolBeanCanInjectTheRegistryAndSeesTheToolsWhileItIsCreated() {
        runner(Curious.class, Definitions.class, Shouter.class).run(context -> {
            assertThat(content(tools(context).call("seen", ""))).isEqualTo("[early, seen, shout]");
            assertThat(content(tools(context).call("needsCurious", ""))).isEqualTo("[early, seen, shout]");
        });
    }

    @Test
    void beanThatSpringDidNotProxyIsStillGuardedThroughTheRegistry() {
        Object proxied = new ProxyFactory(new EnglishGreeter()).getProxy();
        runner().withInitializer(context -> context.getBeanFactory().registerSingleton("greeter", proxied))
                .run(context -> assertThat(content(tools(context).call("greet", "{\"name\":\"a\"}")))
                        .startsWith("a on agent-tool-"));
    }

    @Test
    void lambdaOfAnAnnotatedInterfaceIsATool() {
        runner().withBean(Greeter.class, () -> name -> "hello " + name)
                .run(context -> assertThat(content(tools(context).call("greet", "{\"name\":\"a\"}")))
                        .isEqualTo("hello a"));
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void toolWithoutADescriptionGetsOneWarning(CapturedOutput output) {
        runner(Counter.class).run(context -> assertThat(output).containsOnlyOnce("has no description"));
    }

    @Retention(RetentionPolicy.RUNTIME)
    @AgentTool(description = "Composed", readOnly = true)
    @interface Query {}

    @Toolset(name = "shop", safe = true)
    static class Orders {
        @AgentTool(name = "find_orders", description = "Finds orders", category = "database", readOnly = true)
        public String find(String email, @ToolArg(defaultValue = "10") int limit, ToolExecutionContext context) {
            return email + "/" + limit + "/" + context.userId();
        }

        @Query
        void composed() {}

        public void notATool() {}
    }

    @AgentTool(name = "shout", description = "d")
    static class Shouter implements Function<String, String> {
        @Override
        public String apply(String text) {
            return text + "!";
        }

        @Override
        public String toString() {
            return "shouter";
        }
    }

    interface Greeter {
        @AgentTool(description = "d")
        String greet(String name);
    }

    static class EnglishGreeter implements Greeter {
        @Override
        public String greet(String name) {
            return name + " on " + Thread.currentThread().getName();
        }
    }

    record Item(String sku) {}

    abstract static class Store<T> {
        @AgentTool(description = "d")
        public String save(T entity) {
            return entity.toString();
        }

        @AgentTool(description = "d")
        public abstract String check(T entity);
    }

    static class ItemStore extends Store<Item> {
        @Override
        public String check(Item entity) {
            return entity.sku();
        }
    }

    static class Counter {
        private int count;

        @AgentTool
        public int count() {
            return ++count;
        }
    }

    static class LazyAndPrototype {
        final List<String> calls = new CopyOnWriteArrayList<>();

        @Bean
        @Lazy
        Greeter greeter() {
            return new EnglishGreeter();
        }

        @Bean
        @Scope("prototype")
        Counter counter() {
            return new Counter();
        }

        @EventListener
        void on(ToolCallEvent event) {
            calls.add(event.toolName());
        }
    }

    static class PerRequest {
        @Bean
        @RequestScope
        Counter counter() {
            return new Counter();
        }
    }

    static class Curious {
        private final List<String> names;

        Curious(ToolRegistry registry) {
            names = registry.tools().stream().map(ToolDefinition::name).toList();
        }

        @AgentTool(description = "d")
        public String seen() {
            return names.toString();
        }
    }

    static class Definitions {
        @Bean
        ToolDefinition early() {
            return ToolDefinition.builder("early")
                    .description("d")
                    .handler((arguments, context) -> 1)
                    .build();
        }

        @Bean
        ToolDefinition needsCurious(Curious curious) {
            return ToolDefinition.builder("needsCurious")
                    .description("d")
                    .handler((arguments, context) -> curious.seen())
                    .build();
        }
    }
}
