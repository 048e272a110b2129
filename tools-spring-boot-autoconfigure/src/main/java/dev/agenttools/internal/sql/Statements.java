package dev.agenttools.internal.sql;

import dev.agenttools.internal.engine.Attempt;
import dev.agenttools.internal.engine.Deadline;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The open statements of one attempt, which are cancelled when it is stopped. */
final class Statements {

    /** A cancellation that comes just before a statement starts does nothing, so it is repeated. */
    private static final Duration REPEAT = Duration.ofMillis(100);

    /** A write that was stopped may have something to record or undo, so each later statement gets this long. */
    private static final Duration TIME_TO_CLEAN_UP = Duration.ofSeconds(1);

    private static final Map<Attempt, Statements> RUNNING = new ConcurrentHashMap<>();

    private final Queue<Open> open = new ConcurrentLinkedQueue<>();
    private final CountDownLatch ended = new CountDownLatch(1);

    private Statements() {}

    /** Notes a statement that the attempt's own thread has just created. */
    static void watch(Attempt attempt, Statement statement) throws SQLException {
        if (attempt.isStopped() && attempt.call().settings().readOnly()) {
            statement.close();
            throw new SQLTimeoutException("Tool " + attempt.call().toolName() + " has timed out or been cancelled");
        }
        Statements statements = RUNNING.get(attempt);
        if (statements == null) {
            statements = start(attempt);
        }
        statements.forgetClosed();
        statements.open.add(
                new Open(statement, Deadline.after(attempt.isStopped() ? TIME_TO_CLEAN_UP : Duration.ZERO)));
    }

    private static Statements start(Attempt attempt) {
        Statements statements = new Statements();
        RUNNING.put(attempt, statements);
        attempt.whenEnded(() -> {
            RUNNING.remove(attempt);
            statements.ended.countDown();
        });
        attempt.onStop(statements::cancelUntilEnded);
        return statements;
    }

    private void forgetClosed() {
        open.removeIf(Open::isClosed);
    }

    private void cancelUntilEnded() {
        try {
            do {
                forgetClosed();
                open.stream().filter(each -> each.spared().hasPassed()).forEach(Open::cancel);
            } while (!ended.await(REPEAT.toNanos(), TimeUnit.NANOSECONDS));
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
        }
    }

    /** A statement, and the time until which it is left alone. */
    private record Open(Statement statement, Deadline spared) {

        boolean isClosed() {
            try {
                return statement.isClosed();
            } catch (SQLException broken) {
                return true;
            }
        }

        void cancel() {
            try {
                statement.cancel();
            } catch (SQLException | RuntimeException ex) {
                // It has just been closed, or the driver cannot cancel.
            }
        }
    }
}
