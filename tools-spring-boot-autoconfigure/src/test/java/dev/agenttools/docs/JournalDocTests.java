package dev.agenttools.docs;

import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.JournalEntry;
import dev.agenttools.JournalQuery;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolJournal;
import dev.agenttools.ToolRegistry;
import dev.agenttools.internal.journal.JournalStore;
import dev.agenttools.internal.journal.LocalJournalStore;
import java.math.BigDecimal;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class JournalDocTests {

    private final ApplicationContextRunner application = runner(Payments.class)
            .withBean(JournalStore.class, () -> new LocalJournalStore(JournalStore.Reach.STAND_IN));

    @Test
    void operatorResolvesWhatTheProviderKnows() {
        application.run(started -> {
            ToolRegistry tools = tools(started);
            ToolJournal journal = started.getBean(ToolJournal.class);
            String messageId = "m-1";
            ToolExecutionContext context = ToolExecutionContext.builder()
                    .userId("ann")
                    .requestId(messageId)
                    .build();
            tools.call("refund", "{\"orderId\":\"A-1\",\"amount\":150}", context);

            for (JournalEntry entry : journal.unresolved()) {
                journal.resolve(entry.id(), providerHasMade(entry));
            }

            assertThat(tools.call("refund", "{\"orderId\":\"A-1\",\"amount\":150}", context)
                            .replayed())
                    .isTrue();
            ToolJournal.Page page =
                    journal.find(JournalQuery.all().ownedBy(context).withToolName("refund"));
            assertThat(page.entries()).extracting(JournalEntry::replayed).containsExactly(true, false);
        });
    }

    private static boolean providerHasMade(JournalEntry entry) {
        return entry.arguments().contains("A-1");
    }

    interface Provider {
        String refund(String orderId, BigDecimal amount, String idempotencyKey);
    }

    static class Payments {

        private final Provider provider = (orderId, amount, key) -> {
            throw new IllegalStateException("The connection broke");
        };

        @AgentTool(oncePer = "orderId")
        public String refund(String orderId, BigDecimal amount, ToolExecutionContext context) {
            return provider.refund(orderId, amount, context.idempotencyKey());
        }
    }
}
