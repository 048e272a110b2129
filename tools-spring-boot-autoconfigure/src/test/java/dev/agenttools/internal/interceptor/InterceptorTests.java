package dev.agenttools.internal.interceptor;

import static dev.agenttools.ToolErrorCode.EXECUTION_ERROR;
import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolException;
import dev.agenttools.ToolInterceptor;
import dev.agenttools.ToolInvocation;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import dev.agenttools.internal.registry.ToolCatalog;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;

class InterceptorTests {

    @Test
    void interceptorsNestInOrderAroundEveryKindOfCall() {
        runner(Tools.class, Wrappers.class).run(context -> {
            assertThat(content(tools(context).call("echo", "{\"text\":\"a\"}"))).isEqualTo("[(a)]");
            assertThat(context.getBean(Tools.class).echo("a")).isEqualTo("[(a)]");
            assertThat(context.getBean(Tools.class).later().join()).isEqualTo("[(soon)]");
            assertThat(content(tools(context)
                            .callAsync(new ToolCall("", "later", ""), NOBODY)
                            .join()))
                    .isEqualTo("[(soon)]");
        });
    }

    @Test
    void interceptorSeesOneCallWhateverTheRetries() {
        List<Exception> seen = new CopyOnWriteArrayList<>();
        interceptedBy(invocation -> {
                    try {
                        return invocation.proceed();
                    } catch (IOException ex) {
                        seen.add(ex);
                        return -1;
                    }
                })
                .run(context -> {
                    ToolResult result = tools(context).call("count", "");
                    assertThat(content(result)).isEqualTo("-1");
                    assertThat(result.attempts()).isEqualTo(3);
                    assertThat(seen).hasSize(1);
                });
    }

    @Test
    void interceptorThatProceedsTwiceOrLateIsNamedAndRepeatsNothing() {
        List<ToolInvocation> kept = new CopyOnWriteArrayList<>();
        interceptedBy(invocation -> invocation.arguments().isEmpty()
                        ? "" + kept.add(invocation)
                        : "" + invocation.proceed() + invocation.proceed())
                .run(context -> {
                    ToolResult result = tools(context).call("echo", "{\"text\":\"a\"}");
                    assertThat(failure(result, EXECUTION_ERROR))
                            .contains("interceptor 'mine' proceeded more than once", "may still have taken effect");
                    assertThat(result.attempts()).isOne();
                    content(tools(context).call("later", ""));
                    assertThatExceptionOfType(ToolException.class).isThrownBy(kept.get(0)::proceed);
                });
    }

    @Test
    void interceptorThatReturnsTheWrongTypeIsNamed() {
        interceptedBy(invocation -> invocation.tool().name().equals("count") ? null : 7)
                .run(context -> {
                    assertThat(failure(tools(context).call("later", ""), EXECUTION_ERROR))
                            .contains("interceptor 'mine' returned Integer instead of String");
                    assertThatExceptionOfType(ToolException.class)
                            .isThrownBy(context.getBean(Tools.class)::count)
                            .withMessageContaining("interceptor 'mine' returned null instead of int");
                });
    }

    @Test
    void toolThatIsLeftOutHasNoInterceptorInItsChain() {
        interceptedBy(new ToolInterceptor() {
                    @Override
                    public Object intercept(ToolInvocation invocation) {
                        throw new IllegalStateException("internal detail");
                    }

                    @Override
                    public boolean appliesTo(ToolDefinition tool) {
                        return tool.name().equals("later");
                    }
                })
                .run(context -> {
                    assertThat(failure(tools(context).call("later", ""), EXECUTION_ERROR))
                            .doesNotContain("internal detail");
                    content(tools(context).call("echo", "{\"text\":\"a\"}"));
                    assertThat(context.getBean(ToolCatalog.class)
                                    .get("echo")
                                    .guards()
                                    .get())
                            .noneMatch(InterceptorGuard.class::isInstance);
                });
    }

    @Test
    void nestedCallsAreInterceptedAsTheSameUserUntilACycleIsStopped() {
        List<String> seen = new CopyOnWriteArrayList<>();
        interceptedBy(invocation -> {
                    seen.add(invocation.context().userId() + invocation.depth());
                    return invocation.proceed();
                })
                .withPropertyValues("agent.tools.max-nesting=3")
                .run(context -> {
                    tools(context)
                            .register(ToolDefinition.builder("again")
                                    .handler((arguments, caller) ->
                                            tools(context).call("again", "").content())
                                    .build());
                    assertThat(content(tools(context).call("again", "", user("alice"))))
                            .contains("nested more than 3 deep");
                    assertThat(seen).containsExactly("alice1", "alice2", "alice3");
                });
    }

    @Test
    void failingListenerChangesNoResultAndKeepsTheEventFromNoOther() {
        List<Object> heard = new CopyOnWriteArrayList<>();
        runner(Tools.class).run(context -> {
            context.getSourceApplicationContext().addApplicationListener(ApplicationListener.forPayload(event -> {
                throw new IllegalStateException("The audit log is full");
            }));
            context.getSourceApplicationContext().addApplicationListener(ApplicationListener.forPayload(heard::add));
            assertThat(content(tools(context).call("echo", "{\"text\":\"a\"}"))).isEqualTo("a");
            assertThat(context.getBean(Tools.class).echo("a")).isEqualTo("a");
            assertThat(heard).hasSize(2);
            assertThatIllegalStateException().isThrownBy(() -> context.publishEvent("The application's own event"));
        });
    }

    private static ApplicationContextRunner interceptedBy(ToolInterceptor interceptor) {
        return runner(Tools.class).withBean("mine", ToolInterceptor.class, () -> interceptor);
    }

    @Configuration(proxyBeanMethods = false)
    static class Wrappers {

        @Bean
        @Order(2)
        ToolInterceptor inner(ToolRegistry mayBeInjected) {
            return invocation -> "(" + invocation.proceed() + ")";
        }

        @Bean
        @Order(1)
        ToolInterceptor outer() {
            return invocation -> "[" + invocation.proceed() + "]";
        }
    }

    static class Tools {

        @AgentTool(description = "Echo")
        public String echo(String text) {
            return text;
        }

        @AgentTool(description = "Later")
        public CompletableFuture<String> later() {
            return CompletableFuture.supplyAsync(() -> "soon");
        }

        @AgentTool(description = "Count", readOnly = true)
        public int count() throws IOException {
            throw new IOException("reset");
        }
    }
}
