package dev.agenttools.internal.approval;

import static dev.agenttools.ToolErrorCode.PERMISSION_DENIED;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.spy;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.support.Fixtures;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.core.context.SecurityContextHolder;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;

class LocalApprovalsTests extends ApprovalsContract {

    @Override
    protected ApplicationContextRunner application() {
        return Fixtures.runner();
    }

    @Override
    protected void run(ApplicationContextRunner application, Instances test) {
        application.run(context -> test.accept(context, context));
    }

    @AfterEach
    void signOut() {
        SecurityContextHolder.clearContext();
    }

    @Test
    void methodSecuritySeesTheChangedValues() {
        Fixtures.runner(Security.class, Bank.class).run(context -> {
            signIn("alice", "customer");
            approvals(context)
                    .approveWithChanges(ask(context, "send", "{\"amount\":5}", ALICE), "{\"amount\":5000}", "bob");
            failure(tools(context).call("send", "{\"amount\":5}", ALICE), PERMISSION_DENIED);

            approvals(context)
                    .approveWithChanges(ask(context, "send", "{\"amount\":6}", ALICE), "{\"amount\":7}", "bob");
            assertThat(content(tools(context).call("send", "{\"amount\":6}", ALICE)))
                    .endsWith("sent 7");
        });
    }

    @Test
    void approverHasTheAuthenticatedUsersPermissionsOnlyUnderTheirName() {
        shop("agent.tools.overrides.refund.approvals.approver-permissions=boss").run(context -> {
            String id = ask(context, "refund", REFUND, ALICE);
            signIn("bob", "boss");
            assertThat(approvals(context).pendingFor(ToolExecutionContext.empty()))
                    .isEmpty();
            refusal(() -> approvals(context).approve(id, "carol"), PERMISSION_DENIED);
            assertThat(approvals(context).approve(id)).isTrue();
        });
    }

    @Test
    void argumentWithItsOwnDeserializerCanBeEdited() {
        Fixtures.runner(Bank.class).run(context -> {
            String call = "{\"to\":\"DE 12\",\"amount\":5}";
            approvals(context).approveWithChanges(ask(context, "wire", call, ALICE), "{\"amount\":3}", "bob");
            assertThat(content(tools(context).call("wire", call, ALICE))).endsWith("3 to 12 in DE");
        });
    }

    @Test
    void expiryGoesOnAfterAnError() {
        ApprovalStore store = spy(new LocalApprovalStore());
        CountDownLatch again = new CountDownLatch(2);
        doAnswer(call -> {
                    again.countDown();
                    throw new StackOverflowError();
                })
                .when(store)
                .expire(any());
        shop().withBean(ApprovalStore.class, () -> store).run(context -> {
            ask(context, "refund", REFUND, ALICE);
            assertThat(again.await(30, TimeUnit.SECONDS)).isTrue();
        });
    }

    private static void signIn(String name, String authority) {
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken(name, "", authority));
    }

    @EnableMethodSecurity
    static class Security {}

    @JsonDeserialize(using = AccountReader.class)
    record Account(String country, String number) {}

    static class AccountReader extends ValueDeserializer<Account> {
        @Override
        public Account deserialize(JsonParser parser, DeserializationContext context) {
            String[] parts = context.readTree(parser).stringValue().split(" ");
            return new Account(parts[0], parts[1]);
        }
    }

    static class Bank {
        @PreAuthorize("#amount < 1000")
        @AgentTool(description = "Send", requiresConfirmation = true)
        public String send(int amount) {
            return "sent " + amount;
        }

        @AgentTool(description = "Wire", requiresConfirmation = true)
        public String wire(Account to, int amount) {
            return amount + " to " + to.number() + " in " + to.country();
        }
    }
}
