package dev.agenttools.internal.engine;

import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.await;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolHandler;
import dev.agenttools.ToolResult;
import dev.agenttools.support.Fixtures;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.springframework.context.ApplicationContext;
import tools.jackson.databind.JsonNode;

/** Calls that tools make, where they meet the limits of their callers. */
class NestingTests {

    @Test
    void childrenDoNotQueueBehindTheirParents() {
        runner().run(context -> {
            CountDownLatch allParents = new CountDownLatch(200);
            register(context, "tree", (arguments, caller) -> {
                if (arguments.has("leaf")) {
                    return "leaf";
                }
                allParents.countDown();
                await(allParents);
                return content(tools(context)
                        .callAsync(new ToolCall("", "tree", "{\"leaf\":1}"), caller)
                        .join());
            });

            assertThat(tools(context).callAll(Collections.nCopies(200, new ToolCall("", "tree", "")), NOBODY))
                    .map(ToolResult::content)
                    .containsOnly("leaf");
        });
    }

    @Test
    void toolsThatCallEachOtherDoNotWaitForEachOthersSlots() {
        runner().withPropertyValues("agent.tools.max-concurrent=1").run(context -> {
            CountDownLatch both = new CountDownLatch(2);
            Map.of("ping", "pong", "pong", "ping")
                    .forEach((name, other) -> register(context, name, (arguments, caller) -> {
                        both.countDown();
                        await(both);
                        return arguments.has("leaf")
                                ? name
                                : content(tools(context).call(other, "{\"leaf\":1}"));
                    }));

            assertThat(tools(context)
                            .callAll(List.of(new ToolCall("", "ping", ""), new ToolCall("", "pong", "")), NOBODY))
                    .map(ToolResult::content)
                    .containsExactly("pong", "ping");
        });
    }

    @Test
    void nestedCallOfAnotherToolStillKeepsToThatToolsLimit() {
        runner().withPropertyValues("agent.tools.max-concurrent=1").run(context -> {
            CountDownLatch release = new CountDownLatch(1);
            AtomicInteger runs = new AtomicInteger();
            register(context, "inner", (arguments, caller) -> {
                runs.incrementAndGet();
                await(release);
                return "done";
            });
            register(
                    context,
                    "outer",
                    (arguments, caller) -> tools(context)
                            .call(
                                    "inner",
                                    "",
                                    caller.toBuilder()
                                            .defaultTimeout(Duration.ofMillis(50))
                                            .build())
                            .content());
            CompletableFuture<ToolResult> first =
                    Fixtures.waiting(() -> tools(context).call("inner", ""));

            assertThat(content(tools(context).call("outer", ""))).contains("did not run");

            release.countDown();
            content(first.join());
            assertThat(runs).hasValue(1);
        });
    }

    @Test
    void contextThatIsKeptFromAFinishedCallIsNoParent() {
        runner().run(context -> {
            AtomicReference<ToolExecutionContext> kept = new AtomicReference<>(user("alice"));
            register(
                    context,
                    "poll",
                    (arguments, caller) -> kept.getAndSet(caller).userId());

            for (int i = 0; i < 20; i++) {
                assertThat(content(tools(context).call("poll", "", kept.get()))).isEqualTo("alice");
            }
        });
    }

    private static void register(ApplicationContext context, String name, ToolHandler<JsonNode> handler) {
        tools(context)
                .register(ToolDefinition.builder(name)
                        .description("d")
                        .parameters("{\"type\":\"object\",\"additionalProperties\":true}")
                        .readOnly(true)
                        .maxAttempts(1)
                        .handler(handler)
                        .build());
    }
}
