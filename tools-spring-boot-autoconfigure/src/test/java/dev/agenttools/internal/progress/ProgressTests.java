package dev.agenttools.internal.progress;

import static dev.agenttools.internal.output.Desk.SECRET;
import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.await;
import static dev.agenttools.support.Fixtures.awaitIgnoringInterrupts;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolContextResolver;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolProgressEvent;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import dev.agenttools.internal.support.Contexts;
import dev.agenttools.support.Fixtures;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationListener;
import org.springframework.util.function.ThrowingConsumer;

class ProgressTests {

    private final List<ToolProgressEvent> events = new CopyOnWriteArrayList<>();
    private final List<ToolProgressEvent> bridged = new CopyOnWriteArrayList<>();
    private final ApplicationContextRunner runner = Fixtures.runner(Importer.class)
            .withInitializer(context -> context.addApplicationListener(ApplicationListener.forPayload(payload -> {
                if (payload instanceof ToolProgressEvent event) {
                    events.add(event);
                }
            })));

    @Test
    void manyReportsBecomeFewEventsThatEndWithTheLast() {
        runner.run(context -> {
            ToolResult result = tools(context)
                    .callAsync(new ToolCall("c1", "load", "{\"rows\":100000}"), listening(bridged::add))
                    .join();

            assertThat(events).first().extracting(ToolProgressEvent::done).isEqualTo(1.0);
            assertThat(events).last().satisfies(last -> {
                assertThat(last).isEqualTo(new ToolProgressEvent("load", "c1", last.context(), 1e5, 1e5, "Loading"));
                assertThat(last.context().userId()).isEqualTo("ann");
            });
            assertThat(events).map(ToolProgressEvent::done).isSorted();
            assertThat(events)
                    .hasSizeLessThanOrEqualTo((int) (2 + result.duration().toMillis() / 100));
            assertThat(bridged).isEqualTo(events);
        });
    }

    @Test
    void aReportThatWasHeldBackIsSentWhileTheToolStillRuns() {
        runner.run(context -> content(run(tools(context), NOBODY, tool -> {
            tool.progress(1, 3, "");
            tool.progress(2, 3, "");
            Awaitility.await().until(() -> events.size() == 2);
        })));
    }

    @Test
    void reportsAreRedactedBoundedAndValid() {
        runner.run(context -> {
            content(run(tools(context), NOBODY, tool -> {
                tool.progress(Double.NaN, -1, null);
                tool.progress(1, Double.POSITIVE_INFINITY, "x ".repeat(490) + SECRET + " y".repeat(1_000_000));
            }));
            assertThat(events)
                    .map(ToolProgressEvent::done, ToolProgressEvent::total)
                    .containsExactly(tuple(0.0, 0.0), tuple(1.0, 0.0));
            assertThat(events.get(0).message()).isEmpty();
            assertThat(events.get(1).message()).hasSize(1000).contains("x [REDACTED] y");
        });
    }

    @Test
    void aListenerThatHangsHoldsUpNeitherTheToolNorItsResult() {
        CountDownLatch entered = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        runner.run(context -> {
            ToolExecutionContext caller = listening(event -> {
                bridged.add(event);
                entered.countDown();
                awaitIgnoringInterrupts(release);
            });
            content(run(tools(context), caller, tool -> {
                tool.progress(1, 3, "");
                await(entered);
                tool.progress(2, 3, "");
                tool.progress(3, 3, "");
            }));
            assertThat(events).isEmpty();

            release.countDown();
            Awaitility.await().until(() -> events.size() == 2);
            assertThat(events).map(ToolProgressEvent::done).containsExactly(1.0, 3.0);
            assertThat(bridged).as("the bridge, which has had the result").hasSize(1);
        });
    }

    @Test
    void aListenerThatThrowsChangesNothing() {
        runner.run(context -> {
            content(tools(context).call("load", "{\"rows\":2}", listening(event -> {
                throw new IllegalStateException();
            })));
            assertThat(events).hasSize(2);
        });
    }

    @Test
    void aToolThatHasTimedOutReportsNoMore() {
        CountDownLatch answered = new CountDownLatch(1);
        CountDownLatch reported = new CountDownLatch(1);
        runner.withPropertyValues("agent.tools.timeout=500ms").run(context -> {
            ToolResult result = run(tools(context), NOBODY, tool -> {
                awaitIgnoringInterrupts(answered);
                tool.progress(1, 1, "Late");
                reported.countDown();
            });
            failure(result, ToolErrorCode.TIMEOUT_ERROR);
            answered.countDown();
            await(reported);
            content(tools(context).call("load", "{\"rows\":1}"));
            assertThat(events).map(ToolProgressEvent::message).containsExactly("Loading");
        });
    }

    @Test
    void aBridgeHearsOnlyItsOwnCallEvenPastAResolver() {
        runner.withBean(ToolContextResolver.class, () -> given -> user("resolved"))
                .run(context -> {
                    content(run(tools(context), listening(bridged::add), tool -> {
                        context.getBean(Importer.class).load(1, tool);
                        tool.progress(1, 1, "Outer");
                    }));
                    assertThat(events).map(ToolProgressEvent::toolName).containsExactly("load", "job");
                    assertThat(bridged).map(ToolProgressEvent::toolName).containsExactly("job");
                });
    }

    @Test
    void aStreamReportsWhileItIsRead() {
        runner.run(context -> {
            content(tools(context).call("lines", "{}"));
            assertThat(events).last().extracting(ToolProgressEvent::done).isEqualTo(3.0);
        });
    }

    @Test
    void aListenerDoesNotKeepACallFromTheCache() {
        runner.withPropertyValues("agent.tools.overrides.load.cache-ttl=1m").run(context -> {
            tools(context).call("load", "{\"rows\":1}", listening(bridged::add));
            assertThat(tools(context)
                            .call("load", "{\"rows\":1}", listening(bridged::add))
                            .attempts())
                    .isZero();
            NOBODY.progress(1, 1, "No tool was handed this context");
            assertThat(events).hasSize(1);
        });
    }

    private static ToolExecutionContext listening(Consumer<ToolProgressEvent> listener) {
        return Contexts.withProgressListener(user("ann"), listener);
    }

    private static ToolResult run(
            ToolRegistry tools, ToolExecutionContext caller, ThrowingConsumer<ToolExecutionContext> body) {
        tools.register(ToolDefinition.builder("job")
                .handler((arguments, context) -> {
                    body.acceptWithException(context);
                    return "Done";
                })
                .build());
        return tools.call("job", "{}", caller);
    }

    static class Importer {

        @AgentTool(description = "Loads rows", readOnly = true)
        public int load(int rows, ToolExecutionContext context) {
            for (int row = 1; row <= rows; row++) {
                context.progress(row, rows, "Loading");
            }
            return rows;
        }

        @AgentTool(description = "Gives lines", readOnly = true)
        public Stream<String> lines(ToolExecutionContext context) {
            return IntStream.rangeClosed(1, 3).mapToObj(line -> {
                context.progress(line, 3, "");
                return "line";
            });
        }
    }
}
