package dev.agenttools.benchmarks.soak;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import dev.agenttools.benchmarks.soak.Job.Behaviour;
import dev.agenttools.benchmarks.support.Texts;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectProvider;

/** One body behind every kind of tool. It checks the thread that it is given, and then does what its job says. */
public class SoakTools {

    static final int TIMEOUT_MILLIS = 20;
    static final String SECRET = "hunter2hunter2";

    private static final String PADDING = Texts.log(40_000);

    private final Ledger ledger;
    private final ObjectProvider<ToolRegistry> registry;
    private final ScheduledExecutorService backEnd = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "back-end");
        thread.setDaemon(true);
        return thread;
    });

    SoakTools(Ledger ledger, ObjectProvider<ToolRegistry> registry) {
        this.ledger = ledger;
        this.registry = registry;
    }

    @AgentTool(description = "Is retried", readOnly = true)
    public Answer read(Job job, ToolExecutionContext context) throws InterruptedException {
        return work(job, context);
    }

    @AgentTool(description = "Must never run twice")
    public Answer write(Job job, ToolExecutionContext context) throws InterruptedException {
        return work(job, context);
    }

    @AgentTool(description = "Runs on its caller's thread", readOnly = true)
    public Answer inline(Job job, ToolExecutionContext context) throws InterruptedException {
        return work(job, context);
    }

    @AgentTool(description = "Has few slots", readOnly = true)
    public Answer narrow(Job job, ToolExecutionContext context) throws InterruptedException {
        return work(job, context);
    }

    @AgentTool(description = "Has few slots, and runs on its caller's thread", readOnly = true)
    public Answer inlineNarrow(Job job, ToolExecutionContext context) throws InterruptedException {
        return work(job, context);
    }

    @AgentTool(description = "Is cached and rate-limited", readOnly = true, cacheTtl = "1s")
    public Answer cached(Job job, ToolExecutionContext context) throws InterruptedException {
        return work(job, context);
    }

    @AgentTool(description = "Streams its answer", readOnly = true)
    public Stream<String> streamed(Job job, ToolExecutionContext context) throws InterruptedException {
        Answer answer = work(job, context);
        return Stream.of(answer.label(), answer.text());
    }

    @AgentTool(description = "Answers later", readOnly = true)
    public CompletableFuture<Answer> later(Job job, ToolExecutionContext context) {
        int run = arrive(job, context);
        CompletableFuture<Answer> answer = new CompletableFuture<>();
        if (job.behaviour() != Behaviour.HANG) {
            answer.completeAsync(
                    () -> outcome(job, run), task -> backEnd.schedule(task, job.millis(), TimeUnit.MILLISECONDS));
        }
        return answer;
    }

    @AgentTool(description = "Calls another tool")
    public String nested(Job job) {
        ToolResult inner = registry.getObject().call(job.millis() % 2 == 0 ? "write" : "inline", job.arguments());
        if (inner.error().isPresent()) {
            throw new ToolException(inner.error().get());
        }
        return inner.content();
    }

    /** The body, which registered tools share. */
    public Answer work(Job job, ToolExecutionContext context) throws InterruptedException {
        int run = arrive(job, context);
        if (job.behaviour() == Behaviour.IGNORE_INTERRUPTS) {
            new CompletableFuture<String>()
                    .completeOnTimeout("", 2L * job.millis(), TimeUnit.MILLISECONDS)
                    .join();
        } else {
            try {
                TimeUnit.MILLISECONDS.sleep(job.behaviour() == Behaviour.HANG ? 60_000 : job.millis());
            } catch (InterruptedException ex) {
                ledger.check(
                        context.isCancelled() || Caller.expectsInterrupt(),
                        "only a stopped attempt is interrupted",
                        job);
                throw ex;
            }
        }
        if (job.behaviour() == Behaviour.LEAVE_INTERRUPT_SET
                && !Caller.isCurrent()
                && !job.label().contains("nested")) {
            Thread.currentThread().interrupt();
        }
        return outcome(job, run);
    }

    private int arrive(Job job, ToolExecutionContext context) {
        String user = Objects.requireNonNullElse(context.userId(), Job.NOBODY);
        ledger.check(user.equals(job.user()) && Identity.is(user), "a tool runs as its caller", job);
        ledger.check(
                !Thread.currentThread().isInterrupted() || context.isCancelled() || Caller.expectsInterrupt(),
                "a tool starts without an interrupt",
                job);
        return ledger.run(job);
    }

    private static Answer outcome(Job job, int run) {
        if (job.behaviour() == Behaviour.FAIL || (job.behaviour() == Behaviour.FAIL_ONCE && run == 1)) {
            throw new IllegalStateException("The back end is down: " + SECRET);
        }
        if (job.behaviour() == Behaviour.REFUSE) {
            throw new ToolException("Refused " + job.label());
        }
        return new Answer(
                job.label(), (job.behaviour() == Behaviour.ANSWER_AT_LENGTH ? PADDING : "") + "password=" + SECRET);
    }

    /** A result with a secret in it. */
    public record Answer(String label, String text) {}
}
