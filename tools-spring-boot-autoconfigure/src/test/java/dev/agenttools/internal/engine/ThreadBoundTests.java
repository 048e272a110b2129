package dev.agenttools.internal.engine;

import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.awaitIgnoringInterrupts;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ConfirmationHandler;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolHandler;
import dev.agenttools.ToolInterceptor;
import dev.agenttools.ToolInvocation;
import dev.agenttools.ToolResult;
import dev.agenttools.internal.registry.ToolCatalog;
import io.micrometer.context.ContextRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import reactor.core.publisher.Flux;
import tools.jackson.databind.JsonNode;

/** How much runs at once, and on how many threads. */
class ThreadBoundTests {

    private static final ToolCall WORK = new ToolCall("", "work", "");

    private final ApplicationContextRunner runner = runner().withPropertyValues("agent.tools.max-concurrent=2");
    private final CountDownLatch release = new CountDownLatch(1);
    private final AtomicInteger inside = new AtomicInteger();
    private final AtomicInteger most = new AtomicInteger();

    @AfterEach
    void letGo() {
        release.countDown();
    }

    @ParameterizedTest
    @CsvSource({"stream,false", "flux,false", "future,false", "stream,true"})
    void lazyResultHoldsItsSlotUntilItIsRead(String kind, boolean intercepted) {
        (intercepted ? runner.withBean(ToolInterceptor.class, () -> ToolInvocation::proceed) : runner).run(context -> {
            tools(context)
                    .register(work((arguments, caller) -> {
                                Stream<String> lazy = Stream.of("a").map(item -> held());
                                return switch (kind) {
                                    case "flux" -> Flux.fromStream(lazy);
                                    case "future" -> CompletableFuture.completedFuture(lazy);
                                    default -> lazy;
                                };
                            })
                            .build());

            List<CompletableFuture<ToolResult>> calls = start(context, 7);
            Awaitility.await()
                    .until(() -> inside.get() >= 2 && capacity(context).waiting() == 5);
            release.countDown();

            calls.forEach(call -> content(call.join()));
            assertThat(most).hasValue(2);
            assertThat(capacity(context).running()).isZero();
        });
    }

    @Test
    void confirmationHandlersHoldNoMoreWorkersThanTheLimit() {
        AtomicInteger arrived = new AtomicInteger();
        runner.withBean(ConfirmationHandler.class, () -> request -> !held().isEmpty())
                .withBean(ToolInterceptor.class, () -> invocation -> {
                    arrived.incrementAndGet();
                    return invocation.proceed();
                })
                .run(context -> {
                    tools(context)
                            .register(work((arguments, caller) -> "done")
                                    .requiresConfirmation(true)
                                    .build());

                    List<CompletableFuture<ToolResult>> calls = start(context, 50);
                    Awaitility.await().until(() -> arrived.get() == 50 && inside.get() >= 2);
                    release.countDown();

                    calls.forEach(call -> content(call.join()));
                    assertThat(most).hasValue(2);
                });
    }

    @Test
    @EnabledForJreRange(max = JRE.JAVA_20)
    void withoutVirtualThreadsAsynchronousCallsQueueWithinTheirTimeoutAndABound() {
        runner.withBean(ToolInterceptor.class, () -> invocation -> held()).run(context -> {
            tools(context).register(work((arguments, caller) -> "done").build());
            List<CompletableFuture<ToolResult>> calls = new ArrayList<>(start(context, 66));
            ToolExecutionContext brief = ToolExecutionContext.builder()
                    .defaultTimeout(Duration.ofMillis(10))
                    .build();

            assertThat(failure(tools(context).callAsync(WORK, brief).join(), ToolErrorCode.TIMEOUT_ERROR))
                    .contains("did not run");
            calls.addAll(start(context, 10_000));
            failure(tools(context).callAsync(WORK, NOBODY).join(), ToolErrorCode.UNAVAILABLE);

            Awaitility.await().until(() -> inside.get() == 66);
            release.countDown();
            calls.forEach(call -> content(call.join()));
            assertThat(most).hasValue(66);
        });
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void threadLocalThatAToolLeavesSetReachesNoOtherCallOnVirtualThreads() {
        ThreadLocal<String> litter = new InheritableThreadLocal<>();
        runner.withPropertyValues("spring.threads.virtual.enabled=true")
                .run(context -> assertNoneFinds(context, litter));
    }

    @Test
    void registeredThreadLocalThatAToolLeavesSetReachesNoOtherCall() {
        ThreadLocal<String> litter = new ThreadLocal<>();
        ContextRegistry.getInstance().registerThreadLocalAccessor("litter", litter);
        try {
            runner.run(context -> assertNoneFinds(context, litter));
        } finally {
            ContextRegistry.getInstance().removeThreadLocalAccessor("litter");
        }
    }

    private static void assertNoneFinds(ApplicationContext context, ThreadLocal<String> litter) {
        tools(context)
                .register(work((arguments, caller) -> {
                            String found = litter.get();
                            litter.set("left");
                            return found;
                        })
                        .build());
        assertThat(start(context, 100)).map(call -> content(call.join())).containsOnly("null");
    }

    private String held() {
        most.accumulateAndGet(inside.incrementAndGet(), Math::max);
        awaitIgnoringInterrupts(release);
        inside.decrementAndGet();
        return "done";
    }

    private static Capacity capacity(ApplicationContext context) {
        return context.getBean(ToolCatalog.class).get("work").capacity();
    }

    private static List<CompletableFuture<ToolResult>> start(ApplicationContext context, int count) {
        return Stream.generate(() -> tools(context).callAsync(WORK, NOBODY))
                .limit(count)
                .toList();
    }

    private static ToolDefinition.Builder work(ToolHandler<JsonNode> handler) {
        return ToolDefinition.builder("work").description("d").handler(handler);
    }
}
