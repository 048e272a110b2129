package dev.agenttools.internal.cache;

import static dev.agenttools.ToolErrorCode.EXECUTION_ERROR;
import static dev.agenttools.ToolErrorCode.TIMEOUT_ERROR;
import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.await;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static dev.agenttools.support.Fixtures.waiting;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolCache;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolHandler;
import dev.agenttools.ToolResult;
import dev.agenttools.support.ManualClock;
import dev.agenttools.support.Race;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.JsonNode;

@Timeout(60)
class CacheTests {

    private static final ToolExecutionContext ALICE = user("alice");
    private static final ToolCall LOOK = new ToolCall("", "look", "");

    private final ManualClock clock = new ManualClock();
    private final AtomicInteger runs = new AtomicInteger();
    private final CountDownLatch started = new CountDownLatch(1);
    private final CountDownLatch release = new CountDownLatch(1);
    private final ApplicationContextRunner runner =
            runner().withBean(Clock.class, () -> clock).withPropertyValues("agent.tools.overrides.look.optional=true");

    @Test
    void equalArgumentsHitUntilTheTimeIsUpAndHitsAreCounted() {
        runner.withBean(SimpleMeterRegistry.class).run(context -> {
            register(context, "look", (arguments, caller) -> runs.incrementAndGet());
            assertThat(look(context, "{\"a\":1,\"b\":2}", ALICE)).isEqualTo("1");
            clock.advance(Duration.ofSeconds(59));
            assertThat(look(context, "{ \"b\": 2, \"a\": 1 }", ALICE)).isEqualTo("1");
            assertThat(look(context, "{\"a\":2,\"b\":1}", ALICE)).isEqualTo("2");
            clock.advance(Duration.ofSeconds(1));
            assertThat(look(context, "{\"a\":1,\"b\":2}", ALICE)).isEqualTo("3");
            assertThat(context.getBean(MeterRegistry.class)
                            .get("agent.tools.cache.hits")
                            .counter()
                            .count())
                    .isOne();
        });
    }

    @Test
    void ownersShareNothingUnlessTheToolSaysSo() {
        ToolExecutionContext north = ALICE.toBuilder().tenantId("north").build();
        ToolExecutionContext south = ALICE.toBuilder().tenantId("south").build();
        for (boolean shared : List.of(false, true)) {
            runs.set(0);
            runner.withPropertyValues("agent.tools.overrides.look.cache-shared=" + shared)
                    .run(context -> {
                        register(context, "look", (arguments, caller) -> runs.incrementAndGet());
                        Stream.of(ALICE, user("bob"), north, south, NOBODY, NOBODY, north)
                                .forEach(caller -> look(context, "", caller));
                        assertThat(runs).hasValue(shared ? 1 : 6);
                    });
        }
    }

    @Test
    void racingCallsRunOnce() {
        runner.run(context -> {
            register(context, "look", (arguments, caller) -> runs.incrementAndGet());
            assertThat(Race.of(64, i -> look(context, "", ALICE))).containsOnly("1");
        });
    }

    @Test
    void followersShareAFailureWhichIsNotKept() {
        runner.run(context -> {
            register(context, "look", (arguments, caller) -> {
                if (held() == 1) {
                    throw new ToolException("Not yet");
                }
                return "fine";
            });
            List<CompletableFuture<ToolResult>> calls = Stream.generate(
                            () -> waiting(() -> tools(context).call("look", "", ALICE)))
                    .limit(8)
                    .toList();
            release.countDown();
            calls.forEach(call -> failure(call.join(), EXECUTION_ERROR));
            assertThat(look(context, "", ALICE)).isEqualTo("fine");
        });
    }

    @Test
    void anotherOwnersFailureIsNotShared() {
        runner.withPropertyValues("agent.tools.overrides.look.cache-shared=true")
                .run(context -> {
                    register(context, "look", (arguments, caller) -> {
                        held();
                        throw new ToolException("No account for " + caller.userId());
                    });
                    start(context, ALICE);
                    await(started);
                    CompletableFuture<ToolResult> bobs =
                            waiting(() -> tools(context).call("look", "", user("bob")));
                    release.countDown();
                    assertThat(failure(bobs.join(), EXECUTION_ERROR)).isEqualTo("No account for bob");
                });
    }

    @Test
    void followerKeepsItsOwnDeadlineAndNobodysCancellation() {
        runner.run(context -> {
            register(context, "look", (arguments, caller) -> held());
            CompletableFuture<ToolResult> leader = start(context, ALICE);
            await(started);
            ToolExecutionContext hurried =
                    ALICE.toBuilder().deadline(Instant.now().plusMillis(50)).build();
            failure(tools(context).call("look", "", hurried), TIMEOUT_ERROR);
            ToolExecutionContext brief =
                    ALICE.toBuilder().defaultTimeout(Duration.ofMillis(10)).build();
            failure(start(context, brief).join(), TIMEOUT_ERROR);
            start(context, ALICE).cancel(true);
            assertThat(leader).isNotDone();

            List<CompletableFuture<ToolResult>> followers = List.of(start(context, ALICE), start(context, ALICE));
            leader.cancel(true);
            release.countDown();
            followers.forEach(follower -> assertThat(content(follower.join())).isEqualTo("2"));
        });
    }

    @Test
    void cyclesDoNotWaitForThemselves() {
        runner.withPropertyValues("agent.tools.timeout=none").run(context -> {
            CountDownLatch bothLead = new CountDownLatch(2);
            List<String> names = List.of("look", "back");
            IntStream.range(0, 2)
                    .forEach(i -> register(context, names.get(i), (arguments, caller) -> {
                        bothLead.countDown();
                        await(bothLead);
                        ToolResult inner = tools(context).call(names.get(1 - i), "", caller);
                        throw new ToolException(inner.error().orElseThrow());
                    }));
            assertThat(Race.of(2, i -> tools(context).call(names.get(i), "", ALICE)))
                    .allSatisfy(result ->
                            assertThat(failure(result, EXECUTION_ERROR)).contains("more than 8 deep"));
        });
    }

    @Test
    void evictionDropsWhatItNamesAndWhatIsUnderWay() {
        runner.run(context -> {
            ToolCache cache = context.getBean(ToolCache.class);
            register(context, "look", (arguments, caller) -> held());
            CompletableFuture<ToolResult> stale = start(context, ALICE);
            await(started);
            cache.evict("LOOK");
            release.countDown();
            assertThat(content(stale.join())).isEqualTo("1");
            assertThat(look(context, "", ALICE)).isEqualTo("2");
            assertThat(look(context, "", user("bob"))).isEqualTo("3");

            cache.evict("look", ALICE);
            cache.evict("another");
            assertThat(look(context, "", user("bob"))).isEqualTo("3");
            assertThat(look(context, "", ALICE)).isEqualTo("4");
            cache.clear();
            assertThat(look(context, "", ALICE)).isEqualTo("5");
        });
    }

    @Test
    void attributeThatChangesDuringACallLeavesNothingBehind() {
        runner.run(context -> {
            register(context, "look", (arguments, caller) -> {
                caller.get(Basket.class).items().add("tea");
                return runs.incrementAndGet();
            });
            Basket basket = new Basket(new ArrayList<>());
            ToolExecutionContext shopper = ALICE.toBuilder().attribute(basket).build();

            assertThat(look(context, "", shopper)).isEqualTo("1");
            assertThat(look(context, "", shopper)).isEqualTo("2");
            basket.items().clear();
            assertThat(look(context, "", shopper)).isEqualTo("1");
            clock.advance(Duration.ofMinutes(1));
            assertThat(look(context, "", shopper)).isEqualTo("3");
        });
    }

    @Test
    void attributeWithoutEqualsIsKnownByItsIdentity() {
        runner.run(context -> {
            register(context, "look", (arguments, caller) -> runs.incrementAndGet());
            Object first = new Object();

            assertThat(Stream.of(first, new Object(), first)
                            .map(each -> look(
                                    context,
                                    "",
                                    ALICE.toBuilder().attribute(each).build())))
                    .containsExactly("1", "2", "1");
        });
    }

    @Test
    void cacheStaysWithinItsSize() {
        runner.withPropertyValues("agent.tools.cache.max-size=100KB").run(context -> {
            register(context, "look", (arguments, caller) -> "x".repeat(10_000) + runs.incrementAndGet());
            IntStream.range(0, 100).forEach(i -> look(context, "{\"n\":" + i % 50 + "}", ALICE));
            assertThat(runs).hasValueBetween(95, 100);
        });
    }

    @Test
    void toolThatIsRegisteredAgainStartsEmpty() {
        runner.run(context -> {
            register(context, "look", (arguments, caller) -> "old");
            look(context, "", ALICE);
            tools(context).unregister("look");
            register(context, "look", (arguments, caller) -> "new");
            assertThat(look(context, "", ALICE)).isEqualTo("new");
        });
    }

    @Test
    void callInTheCallersTransactionNeitherFillsNorReadsTheCache() {
        TransactionTemplate transaction =
                new TransactionTemplate(new JdbcTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")));
        runner.withBean(Counter.class).run(context -> {
            Counter counter = context.getBean(Counter.class);
            assertThat(transaction.<Integer>execute(status -> counter.next(ALICE)))
                    .isOne();
            assertThat(counter.next(ALICE)).isEqualTo(2);
            assertThat(transaction.<Integer>execute(status -> counter.next(ALICE)))
                    .isEqualTo(3);
            assertThat(transaction.<String>execute(
                            status -> content(tools(context).call("next", "", ALICE))))
                    .isEqualTo("2");
        });
    }

    private int held() throws InterruptedException {
        int run = runs.incrementAndGet();
        started.countDown();
        await(release);
        return run;
    }

    private static CompletableFuture<ToolResult> start(ApplicationContext context, ToolExecutionContext caller) {
        return tools(context).callAsync(LOOK, caller);
    }

    private static String look(ApplicationContext context, String arguments, ToolExecutionContext caller) {
        return content(tools(context).call("look", arguments, caller));
    }

    static void register(ApplicationContext context, String name, ToolHandler<JsonNode> handler) {
        tools(context)
                .register(ToolDefinition.builder(name)
                        .description("Cached")
                        .parameters("{\"type\":\"object\",\"additionalProperties\":true}")
                        .readOnly(true)
                        .cacheTtl(Duration.ofMinutes(1))
                        .handler(handler)
                        .build());
    }

    record Basket(List<String> items) {}

    static class Counter {
        private int count;

        @AgentTool(description = "Count", readOnly = true, cacheTtl = "1m")
        public int next(ToolExecutionContext context) {
            return ++count;
        }
    }
}
