package dev.agenttools;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A bean that tells what an exception means, which decides whether the tool is retried and what the model is told. The
 * beans are asked in order, ahead of the library's rules for Spring's HTTP clients and data access.
 *
 * <p>It is not asked about a {@link ToolException}. A class of failure says nothing about its effect: <b>a write that
 * fails is still of unknown effect</b>, and is retried only if it is idempotent.
 */
@FunctionalInterface
public interface ToolFailureClassifier {

    /**
     * Classifies an exception, or returns null to leave it to the next rule. If no rule knows it, each of its causes
     * is offered in turn. One failure may be offered several times.
     */
    @Nullable
    Classification classify(Throwable failure);

    /**
     * What an exception means.
     *
     * @param retryAfter how long the back end wants to be left alone, or zero if it did not say
     */
    record Classification(Kind kind, Duration retryAfter) {

        public Classification {
            retryAfter = retryAfter.isNegative() ? Duration.ZERO : retryAfter;
        }

        public Classification(Kind kind) {
            this(kind, Duration.ZERO);
        }
    }

    /** The classes of failure. Only {@link #BUSY} and {@link #UNAVAILABLE} are retried. */
    enum Kind {
        /** What was asked for does not exist. */
        NOT_FOUND,
        /** The back end denies access. */
        REFUSED,
        /** The back end does not accept the request's values. */
        INVALID,
        /** The request does not fit the present state, as with a duplicate. */
        CONFLICT,
        /** The back end is overloaded, or the data is locked. */
        BUSY,
        /** The back end is down, or did not answer. */
        UNAVAILABLE,
        /** A fault in the application that would recur, such as bad SQL. */
        INTERNAL
    }
}
