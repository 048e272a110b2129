package dev.agenttools.internal.cache;

import static dev.agenttools.support.Fixtures.await;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static dev.agenttools.support.Fixtures.waiting;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolResult;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class NestedCacheTests {

    @Test
    void cachedToolSharesTheRunThatAnotherCallerHasStarted() {
        AtomicInteger runs = new AtomicInteger();
        CountDownLatch release = new CountDownLatch(1);

        runner().run(context -> {
            CacheTests.register(context, "rates", (arguments, caller) -> {
                await(release);
                return runs.incrementAndGet();
            });
            CacheTests.register(context, "quote", (arguments, caller) -> {
                CompletableFuture<ToolResult> inner =
                        waiting(() -> tools(context).call("rates", "", caller));
                release.countDown();
                return content(inner.join());
            });
            CompletableFuture<ToolResult> first = waiting(() -> tools(context).call("rates", "", user("alice")));
            assertThat(content(tools(context).call("quote", "", user("alice")))).isEqualTo("1");
            assertThat(content(first.join())).isEqualTo("1");
            assertThat(runs).hasValue(1);
        });
    }
}
