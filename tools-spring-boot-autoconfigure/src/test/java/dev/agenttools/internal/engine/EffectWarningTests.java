package dev.agenttools.internal.engine;

import static dev.agenttools.ToolErrorCode.EXECUTION_ERROR;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.hang;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolException;
import jakarta.validation.constraints.Email;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** A model is never left to think that nothing happened when something may have. */
class EffectWarningTests {

    private static final String WARNING = "It may still have taken effect";

    private final ApplicationContextRunner runner = runner(Till.class, Mail.class);

    @Test
    void resultThatCannotBeWrittenDoesNotHideThatTheToolRan() {
        runner.withPropertyValues("agent.tools.overrides.refund.on-error=Failed")
                .run(context -> assertThat(failure(tools(context).call("refund", ""), EXECUTION_ERROR))
                        .contains(WARNING));
    }

    @Test
    void nestedCallsRefusalIsNoInvitationToCallAgain() {
        runner.run(context -> assertThat(failure(tools(context).call("charge", ""), EXECUTION_ERROR))
                .contains(WARNING));
    }

    @Test
    void attemptThatTimedOutIsNotForgottenOverTheNextOnesFailure() {
        runner.run(context -> assertThat(failure(tools(context).call("restock", ""), EXECUTION_ERROR))
                .contains("Locked.", WARNING));
    }

    static class Mail {
        @AgentTool(description = "d")
        public void send(@Email String to) {}
    }

    static class Till {
        private final Mail mail;
        private final AtomicBoolean first = new AtomicBoolean(true);

        Till(Mail mail) {
            this.mail = mail;
        }

        @AgentTool(description = "d")
        public Object refund() {
            return new Object();
        }

        @AgentTool(description = "d")
        public void charge() {
            mail.send("nobody");
        }

        @AgentTool(description = "d", idempotent = true, timeout = "300ms")
        public void restock() throws InterruptedException {
            if (first.getAndSet(false)) {
                hang();
            }
            throw new ToolException("Locked.");
        }
    }
}
