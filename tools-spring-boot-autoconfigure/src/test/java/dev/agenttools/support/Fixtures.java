package dev.agenttools.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import dev.agenttools.autoconfigure.AgentToolsAutoConfiguration;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.awaitility.Awaitility;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.assertj.ApplicationContextAssertProvider;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** What most tests of the library need. */
public final class Fixtures {

    public static final ToolExecutionContext NOBODY = ToolExecutionContext.empty();

    private Fixtures() {}

    /** A real context with the library and these beans, and no pause between attempts. */
    public static ApplicationContextRunner runner(Class<?>... beans) {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(AgentToolsAutoConfiguration.class))
                .withPropertyValues("agent.tools.retry.initial-delay=1ms")
                .withUserConfiguration(beans);
    }

    public static ToolRegistry tools(ApplicationContext context) {
        return context.getBean(ToolRegistry.class);
    }

    public static ToolExecutionContext user(String id, String... permissions) {
        return ToolExecutionContext.builder()
                .userId(id)
                .permissions(permissions)
                .build();
    }

    /** Asserts a success, and returns its content. */
    public static String content(ToolResult result) {
        assertThat(result.error()).as(result.content()).isEmpty();
        return result.content();
    }

    /** Asserts a failure with the code, and returns its message. */
    public static String failure(ToolResult result, ToolErrorCode code) {
        assertThat(result.error().map(error -> error.code()))
                .as(result.content())
                .contains(code);
        assertThat(result.content()).startsWith("{\"error\":\"" + code.text() + "\"");
        return result.error().orElseThrow().message();
    }

    /** Asserts that a mistake in a tool stopped start-up, and returns its message. */
    public static String mistake(ApplicationContextAssertProvider<?, ?> context) {
        assertThat(context.getStartupFailure()).as("the failure of start-up").isNotNull();
        for (Throwable cause = context.getStartupFailure(); cause != null; cause = cause.getCause()) {
            if (cause instanceof InvalidToolException) {
                return cause.getMessage();
            }
        }
        throw new AssertionError("Start-up failed for another reason", context.getStartupFailure());
    }

    /** Waits for something that the test has set in motion. */
    public static void await(CountDownLatch latch) throws InterruptedException {
        assertThat(latch.await(20, TimeUnit.SECONDS)).as("the latch opened").isTrue();
    }

    /** Makes a blocking call on a thread of its own, and returns once that thread waits for something. */
    public static CompletableFuture<ToolResult> waiting(Supplier<ToolResult> call) {
        CompletableFuture<ToolResult> result = new CompletableFuture<>();
        Thread caller = new Thread(() -> result.complete(call.get()));
        caller.start();
        Awaitility.await()
                .pollInterval(Duration.ofMillis(1))
                .until(() -> caller.getState() == Thread.State.TIMED_WAITING || result.isDone());
        return result;
    }

    /** Waits as a socket read does, whatever interrupts come. */
    public static void awaitIgnoringInterrupts(CountDownLatch latch) {
        while (latch.getCount() > 0) {
            try {
                await(latch);
            } catch (InterruptedException ex) {
                // Ignoring it is the point.
            }
        }
    }

    /** Blocks until the thread is interrupted. */
    public static String hang() throws InterruptedException {
        await(new CountDownLatch(1));
        return "never";
    }
}
