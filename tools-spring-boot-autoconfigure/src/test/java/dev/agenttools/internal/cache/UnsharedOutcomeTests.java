package dev.agenttools.internal.cache;

import static dev.agenttools.ToolErrorCode.PERMISSION_DENIED;
import static dev.agenttools.support.Fixtures.await;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static dev.agenttools.support.Fixtures.waiting;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolError;
import dev.agenttools.ToolException;
import dev.agenttools.ToolResult;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.security.access.AccessDeniedException;

/** Outcomes that the cache hands to no other call. */
class UnsharedOutcomeTests {

    static Stream<RuntimeException> denials() {
        return Stream.of(new AccessDeniedException("No"), new ToolException(new ToolError(PERMISSION_DENIED, "No")));
    }

    @ParameterizedTest
    @MethodSource("denials")
    void denialDoesNotReachAWaitingCallThatMayDoMore(RuntimeException denial) {
        CountDownLatch release = new CountDownLatch(1);
        runner().run(context -> {
            CacheTests.register(context, "look", (arguments, caller) -> {
                await(release);
                if (caller.permissions().isEmpty()) {
                    throw denial;
                }
                return "seen";
            });

            CompletableFuture<ToolResult> denied = waiting(() -> tools(context).call("look", "", user("alice")));
            CompletableFuture<ToolResult> allowed =
                    waiting(() -> tools(context).call("look", "", user("alice", "read")));
            release.countDown();
            failure(denied.join(), PERMISSION_DENIED);
            assertThat(content(allowed.join())).isEqualTo("seen");
        });
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void resultThatCannotBeCachedIsLoggedOnceWithTheReason(CapturedOutput log) {
        runner().run(context -> {
            CacheTests.register(context, "look", (arguments, caller) -> List.of(new AtomicInteger()));
            for (int i = 0; i < 3; i++) {
                content(tools(context).call("look", "", user("alice")));
            }
            assertThat(log.getAll())
                    .containsOnlyOnce(
                            "look is not cached, because it holds a java.util.concurrent.atomic.AtomicInteger");
        });
    }
}
