package dev.agenttools.internal.method;

import static dev.agenttools.support.Fixtures.mistake;
import static dev.agenttools.support.Fixtures.runner;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.Toolset;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.annotation.Transactional;

class DeclarationMistakeTests {

    static Stream<Arguments> mistakes() {
        return Stream.of(
                Arguments.of(
                        FinalMethod.class,
                        "FinalMethod.run(String): The tool is a final method, so Spring cannot proxy it and no guard would run. Remove 'final'"),
                Arguments.of(FinalClass.class, "FinalClass.run(): The tool is in a final class"),
                Arguments.of(PrivateMethod.class, "PrivateMethod.run(): The tool is a private method"),
                Arguments.of(StaticMethod.class, "StaticMethod.run(): The tool is a static method"),
                Arguments.of(BadName.class, "BadName.run(): The name 'orders.find' does not match"),
                Arguments.of(
                        Colliding.class,
                        "Colliding.find_orders(): The name 'find_orders' is taken by tool 'findOrders' at Colliding.findOrders()"),
                Arguments.of(Overloaded.class, "The name 'run' is taken"),
                Arguments.of(
                        BadTimeout.class, "BadTimeout.run(): Its 'timeout' cannot be read. 'soon' is not a duration"),
                Arguments.of(ZeroTimeout.class, "ZeroTimeout.run(): 'timeout' cannot be 0s"),
                Arguments.of(
                        RetriedWrite.class,
                        "RetriedWrite.run(): Tool 'run' is neither read-only nor idempotent, so a retry"),
                Arguments.of(
                        CachedWrite.class,
                        "CachedWrite.run(): Tool 'run' is neither read-only nor idempotent, so a cache hit"),
                Arguments.of(
                        TwoMethods.class,
                        "needs exactly one public method, but it has [TwoMethods.a(), TwoMethods.b()]"),
                Arguments.of(AsyncTool.class, "AsyncTool.run(): @Async on a tool"),
                Arguments.of(RetryableTool.class, "RetryableTool.run(): @Retryable on a tool"),
                Arguments.of(TransactionalFuture.class, "is @Transactional and returns a CompletableFuture"),
                Arguments.of(TransactionalStream.class, "is @Transactional and returns a Stream"),
                Arguments.of(OwnFuture.class, "cannot hand back a FutureTask"),
                Arguments.of(UnsafeWrite.class, "is in the safe toolset 'UnsafeWrite', but is not read-only"),
                Arguments.of(UnsafeWait.class, "is in the safe toolset 'UnsafeWait', but has no timeout"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void mistakeStopsStartUpAndNamesItsPlace(Class<?> bean, String message) {
        runner(bean).run(context -> assertThat(mistake(context)).contains(message));
    }

    @Test
    void mistakeInALazyBeanStopsStartUpToo() {
        runner().withBean("tool", FinalMethod.class, FinalMethod::new, definition -> definition.setLazyInit(true))
                .run(context -> assertThat(mistake(context)).contains("a final method"));
    }

    @Test
    void methodThatAJdkProxyLacksIsRefused() {
        runner(OffTheInterface.class)
                .withPropertyValues("spring.aop.proxy-target-class=false")
                .run(context -> assertThat(mistake(context)).contains("on none of the interfaces"));
    }

    static class FinalMethod {
        @AgentTool
        public final void run(String text) {}
    }

    static final class FinalClass {
        @AgentTool
        public void run() {}
    }

    static class PrivateMethod {
        @AgentTool
        private void run() {}
    }

    static class StaticMethod {
        @AgentTool
        public static void run() {}
    }

    static class BadName {
        @AgentTool(name = "orders.find")
        public void run() {}
    }

    static class Colliding {
        @AgentTool
        public void findOrders() {}

        @AgentTool
        public void find_orders() {}
    }

    static class Overloaded {
        @AgentTool
        public void run() {}

        @AgentTool
        public void run(int times) {}
    }

    static class BadTimeout {
        @AgentTool(timeout = "soon")
        public void run() {}
    }

    static class ZeroTimeout {
        @AgentTool(timeout = "0")
        public void run() {}
    }

    static class RetriedWrite {
        @AgentTool(maxAttempts = 2)
        public void run() {}
    }

    static class CachedWrite {
        @AgentTool(cacheTtl = "1m")
        public void run() {}
    }

    @AgentTool
    static class TwoMethods {
        public void a() {}

        public void b() {}
    }

    static class AsyncTool {
        @Async
        @AgentTool
        public void run() {}
    }

    @Retryable
    static class RetryableTool {
        @AgentTool
        public void run() {}
    }

    static class TransactionalFuture {
        @Transactional
        @AgentTool
        public CompletableFuture<String> run() {
            return new CompletableFuture<>();
        }
    }

    @Transactional
    static class TransactionalStream {
        @AgentTool
        public Stream<String> run() {
            return Stream.of();
        }
    }

    static class OwnFuture {
        @AgentTool
        public FutureTask<String> run() {
            return new FutureTask<>(() -> "");
        }
    }

    @Toolset(safe = true)
    static class UnsafeWrite {
        @AgentTool
        public void run() {}
    }

    @Toolset(safe = true)
    static class UnsafeWait {
        @AgentTool(readOnly = true, timeout = "none")
        public void run() {}
    }

    static class OffTheInterface implements Runnable {
        @Override
        public void run() {}

        @AgentTool
        public void walk() {}
    }
}
