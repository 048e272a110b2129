package dev.agenttools.internal.engine;

import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.ToolHandler;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import tools.jackson.databind.JsonNode;

/** Loads that are within every limit, and that a heap of 128 MB has to survive. CI runs these with one. */
@EnabledIfSystemProperty(named = "large", matches = "true")
class SmallHeapTests {

    @Test
    void exceptionWithAHugeMessageIsAnOrdinaryFailure() {
        String message = "word ".repeat(5_000_000);
        runner().run(context -> {
            for (Exception failure : List.of(
                    new IOException("Failed", new IllegalStateException(message)), new ToolException(message))) {
                tools(context)
                        .register(tool((arguments, caller) -> {
                                    throw failure;
                                })
                                .build());

                failure(tools(context).call("work", ""), ToolErrorCode.EXECUTION_ERROR);
                failure(
                        tools(context)
                                .callAsync(new ToolCall("", "work", ""), NOBODY)
                                .join(),
                        ToolErrorCode.EXECUTION_ERROR);
                tools(context).unregister("work");
            }
        });
    }

    @Test
    void pendingApprovalsAreRefusedBeforeTheyFillTheHeap() {
        String arguments = "{\"text\":\"" + "\u65e5".repeat(7_900) + "\"}";
        runner().run(context -> {
            tools(context)
                    .register(tool((given, caller) -> "done")
                            .requiresConfirmation(true)
                            .build());

            assertThat(IntStream.range(0, 10_000)
                            .mapToObj(i -> tools(context)
                                    .call("work", arguments, user("u" + i))
                                    .outcome())
                            .distinct())
                    .containsExactly("confirmation_required", "unavailable");

            ToolApprovals approvals = context.getBean(ToolApprovals.class);
            approvals.approve(approvals.pending().get(0).id());
            content(tools(context).call("work", arguments, user("u0")));
            failure(tools(context).call("work", arguments, user("u9999")), ToolErrorCode.CONFIRMATION_REQUIRED);
        });
    }

    @Test
    void cacheWeighsWhatIsInItsKeys() {
        runner().withPropertyValues("agent.tools.timeout-mode=interrupt").run(context -> {
            tools(context)
                    .register(tool((arguments, caller) -> "ok")
                            .readOnly(true)
                            .cacheTtl(Duration.ofHours(1))
                            .build());

            for (int i = 0; i < 100_000; i++) {
                String[] authorities = IntStream.range(0, 40)
                        .mapToObj(n -> "SCOPE_orders.read." + n)
                        .toArray(String[]::new);
                content(tools(context)
                        .call(
                                "work",
                                "",
                                user("u" + i, authorities).toBuilder()
                                        .attribute("x".repeat(1_000) + i)
                                        .attribute(new byte[10_000])
                                        .build()));
            }
        });
    }

    private static ToolDefinition.Builder tool(ToolHandler<JsonNode> handler) {
        return ToolDefinition.builder("work")
                .description("d")
                .parameters("{\"type\":\"object\",\"additionalProperties\":true}")
                .handler(handler);
    }
}
