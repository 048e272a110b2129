package dev.agenttools.internal.journal;

import static dev.agenttools.ToolErrorCode.CANCELLED;
import static dev.agenttools.support.Fixtures.await;
import static dev.agenttools.support.Fixtures.awaitIgnoringInterrupts;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.JournalEntry;
import dev.agenttools.JournalQuery;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolJournal;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import dev.agenttools.support.Fixtures;
import dev.agenttools.support.ManualClock;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert;
import org.awaitility.Awaitility;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** What the contracts of the journal's stores share. */
public abstract class JournalFixture {

    static final ToolExecutionContext ANN = user("ann");
    static final String REFUND = "{\"orderId\":\"A-1\",\"amount\":150}";
    static final String COFFEE = "{\"item\":\"coffee\"}";

    protected final ManualClock clock = new ManualClock();

    protected ApplicationContext context;
    protected ToolRegistry tools;
    protected ToolJournal journal;
    protected Till till;

    /** An application with the store under test. */
    protected ApplicationContextRunner application(Class<?>... beans) {
        return Fixtures.runner(beans)
                .withBean(JournalStore.class, () -> new LocalJournalStore(JournalStore.Reach.STAND_IN));
    }

    protected void run(ThrowableAssert.ThrowingCallable test, String... properties) {
        run(application(Till.class), test, properties);
    }

    void run(ApplicationContextRunner runner, ThrowableAssert.ThrowingCallable test, String... properties) {
        runner.withBean(Clock.class, () -> clock)
                .withPropertyValues(
                        Stream.of(properties).map("agent.tools."::concat).toArray(String[]::new))
                .run(started -> {
                    context = started;
                    tools = tools(started);
                    journal = started.getBean(ToolJournal.class);
                    till = started.getBean(Till.class);
                    test.call();
                });
    }

    List<JournalEntry> entries() {
        return journal.find(JournalQuery.all()).entries();
    }

    /** Starts a call and cancels it while its tool runs. The tool goes on with the ending once the latch opens. */
    CountDownLatch abandon(String tool, String arguments, ToolExecutionContext caller, Callable<String> ending)
            throws InterruptedException {
        CountDownLatch started = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        till.then(() -> {
            started.countDown();
            awaitIgnoringInterrupts(release);
            return ending.call();
        });
        CompletableFuture<ToolResult> result = new CompletableFuture<>();
        Thread thread = new Thread(() -> result.complete(tools.call(tool, arguments, caller)));
        thread.start();
        await(started);
        thread.interrupt();
        failure(result.join(), CANCELLED);
        return release;
    }

    void awaitEffectOfFirst(JournalEntry.Effect effect) {
        Awaitility.await()
                .pollInterval(Duration.ofMillis(5))
                .until(() -> entries().get(entries().size() - 1).effect() == effect);
    }

    static String replay(ToolResult result) {
        assertThat(result.replayed()).as(result.content()).isTrue();
        assertThat(result.attempts()).isZero();
        assertThat(content(result)).startsWith("[Already done");
        return result.content();
    }

    static String crash() {
        throw new IllegalStateException("The line went dead");
    }

    static String decline() {
        throw new ToolException("The card was declined.");
    }
}
