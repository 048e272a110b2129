package dev.agenttools.internal.retry;

import dev.agenttools.ToolConfig;
import org.springframework.retry.RetryContext;
import org.springframework.retry.RetryPolicy;
import org.springframework.retry.backoff.BackOffContext;
import org.springframework.retry.backoff.ExponentialRandomBackOffPolicy;
import org.springframework.retry.policy.MaxAttemptsRetryPolicy;

/** Counts one call's attempts and spaces them. This is the only class that knows spring-retry. */
final class RetrySchedule {

    private final RetryPolicy attempts;
    private final RetryContext history;
    private final ExponentialRandomBackOffPolicy backOff = new ExponentialRandomBackOffPolicy();
    private final BackOffContext progress;
    private final long maxDelay;
    private long delay;

    RetrySchedule(ToolConfig.Retry settings) {
        attempts = new MaxAttemptsRetryPolicy(settings.maxAttempts());
        history = attempts.open(null);
        maxDelay = settings.maxDelay().toMillis();
        // The policy logs a warning for a delay of zero or a multiplier of one, both of which are fine here.
        backOff.setInitialInterval(Math.max(1, settings.initialDelay().toMillis()));
        backOff.setMultiplier(Math.max(Math.nextUp(1.0), settings.multiplier()));
        backOff.setMaxInterval(Math.max(1, maxDelay));
        // The waiting is left to a timer, so that it holds no thread.
        backOff.setSleeper(millis -> delay = millis);
        progress = backOff.start(history);
    }

    boolean allowsAnotherAfter(Throwable failure) {
        attempts.registerThrowable(history, failure);
        return attempts.canRetry(history);
    }

    long nextDelayMillis() {
        backOff.backOff(progress);
        return Math.min(delay, maxDelay);
    }
}
