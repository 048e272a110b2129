package dev.agenttools.internal.method;

import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.aspectj.lang.JoinPoint;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import reactor.core.publisher.Mono;

class DirectCallTests {

    private final ApplicationContextRunner runner =
            runner(Tools.class).withPropertyValues("agent.tools.output.limit=200B");

    @Test
    void givesThePlainValueWithoutRedactionOrLimit() {
        String text = "password=hunter2hunter2 " + "x".repeat(1000);
        runner.run(
                context -> assertThat(context.getBean(Tools.class).echo(text)).isSameAs(text));
    }

    @Test
    void declaredExceptionPassesUnchangedAndAnyOtherGetsTheSafeMessage() {
        runner.run(context -> {
            Tools tools = context.getBean(Tools.class);
            IOException declared = new IOException("declared");
            assertThatThrownBy(() -> fail(tools, declared)).isSameAs(declared);
            ToolException told = new ToolException("No such order");
            assertThatThrownBy(() -> fail(tools, told)).isSameAs(told);
            IllegalStateException other = new IllegalStateException("internal detail");
            assertThatExceptionOfType(ToolException.class)
                    .isThrownBy(() -> fail(tools, other))
                    .withMessageStartingWith("Tool failed: internal error (ref ")
                    .satisfies(ex -> assertThat(ex.getCause()).isSameAs(other));
        });
    }

    @Test
    void futureComesBackAtOnceAndCancellingItReachesTheTools() {
        runner.run(context -> {
            Tools tools = context.getBean(Tools.class);
            CompletableFuture<String> future = tools.later();
            CompletableFuture<String> inner = tools.handedOut().get(20, TimeUnit.SECONDS);
            assertThat(future).isNotDone();
            future.cancel(true);
            assertThat(inner.handle((value, ex) -> inner.isCancelled()).get(20, TimeUnit.SECONDS))
                    .isTrue();
        });
    }

    @Test
    void monoRunsOncePerSubscriberWithItsContext() {
        runner.run(context -> {
            Mono<String> mono = context.getBean(Tools.class).reactive().contextWrite(view -> view.put("key", "a"));
            assertThat(mono.block()).isEqualTo("a1");
            assertThat(mono.block()).isEqualTo("a2");
        });
    }

    @Test
    void contextArgumentIsTheCallsAndNullGetsOne() {
        runner.run(context -> {
            assertThat(context.getBean(Tools.class).who(user("u1"))).isEqualTo("u1");
            assertThat(context.getBean(Tools.class).who(null)).isEqualTo("null");
        });
    }

    @Test
    void applicationsAspectRunsInsideTheAttempt() {
        runner.withConfiguration(AutoConfigurations.of(AopAutoConfiguration.class))
                .withUserConfiguration(Audit.class)
                .run(context -> {
                    assertThat(content(tools(context).call("echo", "{\"text\":\"a\"}")))
                            .isEqualTo("a");
                    assertThat(context.getBean(Audit.class).seen).containsExactly("echo a");
                });
    }

    private static void fail(Tools tools, Exception failure) throws IOException {
        tools.willThrow(failure);
        tools.failing();
    }

    @Aspect
    static class Audit {
        final List<String> seen = new CopyOnWriteArrayList<>();

        @Before("execution(* dev.agenttools..echo(..)) && args(text)")
        void before(JoinPoint point, String text) {
            seen.add(point.getSignature().getName() + " " + text);
        }
    }

    static class Tools {
        private final AtomicInteger runs = new AtomicInteger();
        private final CompletableFuture<CompletableFuture<String>> handedOut = new CompletableFuture<>();
        private volatile Exception next;

        @AgentTool(description = "d")
        public String echo(String text) {
            return text;
        }

        void willThrow(Exception failure) {
            next = failure;
        }

        @AgentTool(description = "d")
        public void failing() throws IOException {
            if (next instanceof IOException declared) {
                throw declared;
            }
            throw (RuntimeException) next;
        }

        @AgentTool(description = "d")
        public CompletableFuture<String> later() {
            CompletableFuture<String> future = new CompletableFuture<>();
            handedOut.complete(future);
            return future;
        }

        CompletableFuture<CompletableFuture<String>> handedOut() {
            return handedOut;
        }

        @AgentTool(description = "d")
        public Mono<String> reactive() {
            return Mono.deferContextual(view -> Mono.just(view.<String>get("key") + runs.incrementAndGet()));
        }

        @AgentTool(description = "d")
        public String who(ToolExecutionContext context) {
            return String.valueOf(context.userId());
        }
    }
}
