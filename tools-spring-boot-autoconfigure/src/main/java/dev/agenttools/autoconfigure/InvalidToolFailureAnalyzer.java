package dev.agenttools.autoconfigure;

import dev.agenttools.InvalidToolException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Shows a mistake in a tool or its settings as a place, a problem and a fix. It goes before Boot's general ones. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class InvalidToolFailureAnalyzer extends AbstractFailureAnalyzer<InvalidToolException> {

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, InvalidToolException cause) {
        return new FailureAnalysis(cause.place() + ": " + cause.problem(), cause.fix(), cause);
    }
}
