package dev.agenttools.internal.engine;

import static dev.agenttools.support.Fixtures.await;
import static dev.agenttools.support.Fixtures.awaitIgnoringInterrupts;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.hang;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.agenttools.AgentTool;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolInterceptor;
import dev.agenttools.ToolInvocation;
import dev.agenttools.ToolResult;
import dev.agenttools.internal.registry.ToolCatalog;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.RestClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** What one call's end means for the calls beside it and after it. */
class CallsThatMeetTests {

    private static final ToolExecutionContext ALICE = user("alice");

    private final List<String> writes = new CopyOnWriteArrayList<>();
    private final CountDownLatch release = new CountDownLatch(1);

    @AfterEach
    void letGo() {
        release.countDown();
    }

    @ParameterizedTest
    @CsvSource({"false, 200ms, 30s", "false, 30s, 200ms", "true, 200ms, 30s", "true, 30s, 200ms"})
    void writeIsSkippedBehindRequestThatServerMayStillApply(boolean idempotent, String timeout, String readTimeout)
            throws IOException {
        AtomicBoolean first = new AtomicBoolean(true);
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(task -> new Thread(task).start());
        server.createContext("/", exchange -> {
            if (first.getAndSet(false)) {
                awaitIgnoringInterrupts(release);
            }
            exchange.sendResponseHeaders(204, -1);
        });
        server.start();
        JdkClientHttpRequestFactory requests = new JdkClientHttpRequestFactory();
        requests.setReadTimeout(DurationStyle.detectAndParse(readTimeout));
        RestClient http = RestClient.builder()
                .requestFactory(requests)
                .baseUrl("http://127.0.0.1:" + server.getAddress().getPort())
                .build();
        try {
            runner().run(context -> {
                add(
                        context,
                        tool("set").idempotent(idempotent).timeout(timeout),
                        call -> http.put().retrieve().toBodilessEntity());

                assertThat(failure(batch(context, "set", "set").get(1), ToolErrorCode.SKIPPED))
                        .contains("may still be running");
            });
        } finally {
            release.countDown();
            server.stop(0);
        }
    }

    @Test
    void writeIsSkippedBehindOneWhoseNestedCallWaitsForApproval() {
        runner().run(context -> {
            add(context, tool("pay").requiresConfirmation(true), call -> writes.add("pay"));
            add(
                    context,
                    tool("checkout"),
                    call -> tools(context).call("pay", "").content());
            add(context, tool("ship"), call -> writes.add("ship"));

            failure(batch(context, "checkout", "ship").get(1), ToolErrorCode.SKIPPED);
            assertThat(writes).isEmpty();
        });
    }

    @Test
    void writeThatIsNestedInMonoIsNotRepeated() {
        runner(Charges.class, Orders.class).run(context -> {
            assertThat(tools(context).call("order", "").attempts()).isOne();
            assertThat(context.getBean(Charges.class).count()).isOne();
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void streamOfWritesThatBreaksOffHasUnknownEffect(boolean intercepted) {
        ApplicationContextRunner runner =
                intercepted ? runner().withBean(ToolInterceptor.class, () -> ToolInvocation::proceed) : runner();
        runner.run(context -> {
            add(context, tool("payAll"), call -> Flux.error(new ToolException("Declined")));

            assertThat(tools(context).call("payAll", "").error().orElseThrow().details())
                    .containsEntry("effect", "unknown");
        });
    }

    @Test
    void limitHoldsBetweenToolsThatHaveCalledEachOther() {
        runner().run(context -> {
            AtomicBoolean callsBack = new AtomicBoolean(true);
            add(context, tool("ledger").setting("max-concurrent", "1"), call -> {
                if (callsBack.getAndSet(false)) {
                    return tools(context).call("order", "").content();
                }
                writes.add("ledger");
                await(release);
                return "booked";
            });
            AtomicBoolean leaf = new AtomicBoolean(true);
            add(
                    context,
                    tool("order"),
                    call -> leaf.getAndSet(false)
                            ? "leaf"
                            : tools(context).call("ledger", "").content());
            content(tools(context).call("ledger", ""));

            List<CompletableFuture<ToolResult>> orders = IntStream.range(0, 3)
                    .mapToObj(i -> tools(context).callAsync(new ToolCall("", "order", ""), ALICE))
                    .toList();

            Capacity ledger = context.getBean(ToolCatalog.class).get("ledger").capacity();
            Awaitility.await().until(() -> ledger.waiting() == 2 && writes.size() == 1);
            release.countDown();
            assertThat(orders)
                    .allSatisfy(order -> assertThat(content(order.join())).isEqualTo("booked"));
        });
    }

    @Test
    void renderingThatHangsTakesNoMoreThreadsThanToolMay() {
        runner().withBean(ToolInterceptor.class, () -> invocation -> new Hanging(writes, release))
                .run(context -> {
                    add(context, tool("look").readOnly(true).setting("max-concurrent", "2"), call -> "unused");

                    for (int i = 0; i < 4; i++) {
                        ToolExecutionContext hurried = ALICE.toBuilder()
                                .deadline(Instant.now().plusMillis(150))
                                .build();
                        failure(tools(context).call("look", "", hurried), ToolErrorCode.TIMEOUT_ERROR);
                    }

                    assertThat(writes).hasSizeLessThanOrEqualTo(2);
                });
    }

    @Test
    void keptContextOfTimedOutCallBindsNobodyOnceThatHasEnded() {
        runner().run(context -> {
            CompletableFuture<ToolExecutionContext> kept = new CompletableFuture<>();
            add(context, tool("poll").timeout("200ms"), call -> kept.complete(call) ? hang() : "ready");
            failure(tools(context).call("poll", ""), ToolErrorCode.TIMEOUT_ERROR);

            Awaitility.await()
                    .until(() -> tools(context).call("poll", "", kept.join()).content(), "ready"::equals);
        });
    }

    @Test
    void streamThatInterceptorDropsIsClosedWithoutHoldingUpCaller() {

        runner().withBean(ToolInterceptor.class, () -> invocation -> {
                    invocation.proceed();
                    throw new ToolException("Refused");
                })
                .run(context -> {
                    CompletableFuture<Thread> closer = new CompletableFuture<>();
                    add(
                            context,
                            tool("rows").readOnly(true),
                            call -> Stream.of("row").onClose(() -> closer.complete(Thread.currentThread())));

                    failure(tools(context).call("rows", ""), ToolErrorCode.EXECUTION_ERROR);

                    assertThat(closer.get(20, TimeUnit.SECONDS)).isNotSameAs(Thread.currentThread());
                });
    }

    private static ToolDefinition.Builder tool(String name) {
        return ToolDefinition.builder(name).description("A tool");
    }

    private static void add(ApplicationContext context, ToolDefinition.Builder tool, Code code) {
        tools(context)
                .register(tool.handler((arguments, call) -> code.run(call)).build());
    }

    private static List<ToolResult> batch(ApplicationContext context, String... names) {
        return tools(context)
                .callAll(
                        Stream.of(names).map(name -> new ToolCall("", name, "")).toList(), ALICE);
    }

    interface Code {
        Object run(ToolExecutionContext context) throws Exception;
    }

    static final class Hanging {
        private final List<String> started;
        private final CountDownLatch release;

        Hanging(List<String> started, CountDownLatch release) {
            this.started = started;
            this.release = release;
        }

        public String getValue() {
            started.add("rendering");
            awaitIgnoringInterrupts(release);
            return "late";
        }
    }

    static class Charges {
        private final AtomicInteger count = new AtomicInteger();

        int count() {
            return count.get();
        }

        @AgentTool
        public Mono<Integer> charge() {
            return Mono.fromCallable(count::incrementAndGet);
        }
    }

    static class Orders {
        @Autowired
        Charges charges;

        @AgentTool(idempotent = true)
        public Mono<String> order() {
            return Mono.just("")
                    .publishOn(Schedulers.parallel())
                    .then(charges.charge())
                    .then(Mono.error(new IllegalStateException()));
        }
    }
}
