package dev.agenttools.internal.approval;

import static dev.agenttools.ToolErrorCode.CONFIRMATION_DENIED;
import static dev.agenttools.ToolErrorCode.TIMEOUT_ERROR;
import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.await;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.mistake;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.agenttools.AgentTool;
import dev.agenttools.ConfirmationHandler;
import dev.agenttools.ConfirmationRequest;
import dev.agenttools.ToolArg;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolResult;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class ConfirmationTests {

    private final CountDownLatch asked = new CountDownLatch(1);
    private final CountDownLatch interrupted = new CountDownLatch(1);

    @Test
    void handlerSeesTheFinalArgumentsAndItsWaitIsNotTheTools() {
        List<ConfirmationRequest> requests = new CopyOnWriteArrayList<>();
        handledBy(request -> {
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(600));
                    return requests.add(request);
                })
                .withPropertyValues("agent.tools.timeout=500ms", "agent.tools.timeout-mode=interrupt")
                .run(context -> {
                    assertThat(content(tools(context).call("close", "{\"account\":\"7\"}", user("alice"))))
                            .isEqualTo(Thread.currentThread().getName());
                    assertThat(requests).singleElement().satisfies(request -> {
                        assertThat(request.description()).isEqualTo("Close an account");
                        assertThat(request.arguments()).containsOnly(entry("account", 7), entry("force", false));
                        assertThat(request.context().userId()).isEqualTo("alice");
                    });
                });
    }

    @Test
    void refusalOrExceptionKeepsTheToolFromRunning() {
        handledBy(request -> switch ((Integer) request.arguments().get("account")) {
                    case 1 -> false;
                    case 2 -> throw new ToolException("Not on Sundays");
                    case 3 -> throw new IllegalStateException("internal detail");
                    default -> true;
                })
                .run(context -> {
                    List<ToolResult> results = List.of(1, 2, 3, 4).stream()
                            .map(account -> new ToolCall("", "close", "{\"account\":" + account + "}"))
                            .map(call -> tools(context).callAsync(call, NOBODY).join())
                            .toList();
                    failure(results.get(0), CONFIRMATION_DENIED);
                    assertThat(failure(results.get(1), CONFIRMATION_DENIED)).contains("Not on Sundays");
                    assertThat(failure(results.get(2), CONFIRMATION_DENIED)).doesNotContain("internal detail");
                    assertThat(results).extracting(ToolResult::attempts).containsExactly(0, 0, 0, 1);
                });
    }

    @Test
    void deadlineEndsTheWaitAndALateYesIsIgnored() {
        handledBy(this::yesWhenInterrupted).run(context -> {
            ToolExecutionContext soon = ToolExecutionContext.builder()
                    .deadline(Instant.now().plus(Duration.ofMillis(200)))
                    .build();
            ToolResult result = tools(context).call("close", "{\"account\":1}", soon);
            assertThat(failure(result, TIMEOUT_ERROR)).contains("did not run");
            assertThat(result.attempts()).isZero();
        });
    }

    @Test
    void handlerThatNeverAnswersDenies() {
        handledBy(this::yesWhenInterrupted)
                .withPropertyValues("agent.tools.approvals.ttl=50ms")
                .run(context -> assertThat(
                                failure(tools(context).call("close", "{\"account\":1}"), CONFIRMATION_DENIED))
                        .contains("in time"));
    }

    @Test
    void cancellingTheCallInterruptsTheHandler() {
        handledBy(this::yesWhenInterrupted).run(context -> {
            CompletableFuture<ToolResult> result =
                    tools(context).callAsync(new ToolCall("", "close", "{\"account\":1}"), NOBODY);
            await(asked);
            result.cancel(true);
            await(interrupted);
        });
    }

    @Test
    void twoHandlersStopStartUp() {
        handledBy(request -> true)
                .withBean("another", ConfirmationHandler.class, () -> request -> false)
                .run(context -> assertThat(context).getFailure().hasMessageContaining("another"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            amount > 100                   ; "amount":100.00    ; "amount":100.000000000000000000001
            `#amount > 100.10`             ; "amount":100.1     ; "amount":100.11
            amount > 100                   ; "amount":1         ; "count":1
            amount != null && amount > 100 ; "count":1          ; "amount":101
            count > 9007199254740992.0     ; "count":9007199254740992 ; "count":9007199254740993
            amount != null && amount > 100 ; "amount":1         ; "amount":101
            amount == null                 ; "amount":1         ; "count":1
            count * count > 100            ; "count":10         ; "count":4294967296
            speed == 'FAST'                ; "speed":"SLOW"     ; "speed":"fast"
            lines.?[price > 9].size() > 0  ; "lines":[{"price":9}] ; "lines":[{"price":1},{"price":10}]
            lines[0].price > 9             ; "lines":[{"price":9}] ; "lines":[]
            {1, 2}.contains(amount)        ; "amount":3         ; "amount":2.0
            lines.![price].contains(9)     ; "lines":[{"price":8}] ; "lines":[{"price":9}]
            speed == 'fast'                ; "speed":"SLOW"     ; "speed":"FAST"
            count == '2'                   ; "count":1          ; "count":2
            {'fast'}.contains(speed)       ; "speed":"SLOW"     ; "speed":"FAST"
            count.equals(2)                ; "count":1          ; "count":2
            count == 1 ? false : 'no'      ; "count":1          ; "count":2
            """)
    void conditionIsExactAndFailsClosed(String condition, String passes, String needsConfirmation) {
        handledBy(request -> false)
                .withPropertyValues("agent.tools.overrides.pay.confirm-when=" + condition)
                .run(context -> {
                    content(tools(context).call("pay", "{" + passes + "}"));
                    failure(tools(context).call("pay", "{" + needsConfirmation + "}"), CONFIRMATION_DENIED);
                });
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            amount >                ; is not valid SpEL
            amout > 100             ; names 'amout', which is no argument of the tool. Use one of [amount,
            `#total > 1`            ; names 'total'
            speed == FAST           ; single quotes
            amount / count > 0.25   ; Multiply the other side
            amount = 100            ; Compare with '=='
            T(Math).abs(amount) > 1 ; can only read the arguments
            """)
    void badConditionStopsStartUp(String condition, String complaint) {
        runner(Bank.class)
                .withPropertyValues("agent.tools.overrides.pay.confirm-when=" + condition)
                .run(context -> assertThat(mistake(context))
                        .startsWith("agent.tools.overrides.pay.confirm-when")
                        .contains(complaint));
    }

    private boolean yesWhenInterrupted(ConfirmationRequest request) {
        asked.countDown();
        try {
            await(new CountDownLatch(1));
        } catch (InterruptedException ex) {
            interrupted.countDown();
        }
        return true;
    }

    private static ApplicationContextRunner handledBy(ConfirmationHandler handler) {
        return runner(Bank.class).withBean(ConfirmationHandler.class, () -> handler);
    }

    enum Speed {
        FAST,
        SLOW
    }

    record Line(int price) {}

    static class Bank {

        @AgentTool(description = "Close an account", requiresConfirmation = true)
        public String close(int account, @ToolArg(defaultValue = "false") boolean force) {
            return Thread.currentThread().getName();
        }

        @AgentTool(description = "Pay")
        public void pay(
                @Nullable BigDecimal amount, @Nullable Long count, @Nullable Speed speed, @Nullable List<Line> lines) {}
    }
}
