package dev.agenttools.docs;

import static dev.agenttools.springai.Script.calls;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.PendingApproval;
import dev.agenttools.ToolApprovalEvent;
import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.springai.Clients;
import dev.agenttools.springai.PausedRuns;
import dev.agenttools.springai.Script;
import dev.agenttools.springai.SpringAiTools;
import dev.agenttools.springai.ToolLoop;
import dev.agenttools.springai.ToolLoopEvent;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.client.advisor.MessageChatMemoryAdvisor;
import org.springframework.ai.chat.client.advisor.api.Advisor;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.memory.MessageWindowChatMemory;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.Async;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.core.userdetails.UserDetailsService;

class ToolLoopDocTests {

    @Test
    void aRunPausesForAnApprovalAndResumes() {
        runner(Refunds.class).run(application -> {
            ToolRegistry tools = tools(application);
            ToolApprovals approvals = application.getBean(ToolApprovals.class);
            Script model = new Script(calls("refund", "{\"order\":\"A-1\"}"));

            ToolLoop loop = ToolLoop.builder(model).maxTurns(6).build();
            ToolExecutionContext context =
                    ToolExecutionContext.builder().userId("alice").build();

            ToolLoop.Result result = loop.run("Please refund order A-1", tools, context);

            assertThat(result.status()).isEqualTo(ToolLoop.Status.WAITING_FOR_APPROVAL);

            approvals.approve(result.approvalIds().get(0));
            ToolLoop.Result resumed = loop.run(result.messages(), tools, context);

            assertThat(resumed.status()).isEqualTo(ToolLoop.Status.COMPLETED);
            assertThat(model.responses()).containsExactly("\"Refunded A-1\"");
        });
    }

    @Test
    void aDecisionResumesTheStoredRunAsItsRequester() {
        Clients.runner(new Script(calls("refund", "{\"order\":\"A-1\"}")), Refunds.class, Resumer.class)
                .run(application -> {
                    ToolRegistry tools = tools(application);
                    ToolLoop loop = ToolLoop.builder(application.getBean(ChatModel.class))
                            .pausedRuns(application.getBean(PausedRuns.class))
                            .build();
                    ToolExecutionContext context = ToolExecutionContext.builder()
                            .userId("alice")
                            .conversationId("c-1")
                            .build();

                    application
                            .getBean(ToolApprovals.class)
                            .approve(loop.run("Refund A-1", tools, context)
                                    .approvalIds()
                                    .get(0));

                    assertThat(application.getBean(Resumer.class).sent).containsExactly("alice: Done");
                    Optional<ToolLoop.Result> resumed = loop.resume(tools, context);
                    assertThat(resumed).isEmpty();
                });
    }

    @Test
    void aClientPausesAndResumes() {
        Script model = new Script(calls("refund", "{\"order\":\"A-1\"}"));
        Clients.runner(model, Refunds.class).run(application -> {
            ToolRegistry tools = tools(application);
            PausedRuns pausedRuns = application.getBean(PausedRuns.class);
            ChatClient.Builder builder = application.getBean(ChatClient.Builder.class);
            Advisor memoryAdvisor = MessageChatMemoryAdvisor.builder(
                            MessageWindowChatMemory.builder().build())
                    .build();

            ToolLoop loop = ToolLoop.builder(model).pausedRuns(pausedRuns).build();
            ChatClient client = builder.defaultTools(SpringAiTools.callbacks(tools))
                    .defaultAdvisors(SpringAiTools.advisor(loop), memoryAdvisor)
                    .build();

            ChatResponse response = client.prompt("Please refund order A-1")
                    .advisors(advisors -> advisors.param(ChatMemory.CONVERSATION_ID, "c-1"))
                    .call()
                    .chatResponse();
            ToolLoopEvent.Finished end = (ToolLoopEvent.Finished) ToolLoopEvent.of(response);

            application.getBean(ToolApprovals.class).approve(end.approvalIds().get(0));
            String answer = client.prompt()
                    .advisors(advisors -> advisors.param(ChatMemory.CONVERSATION_ID, "c-1"))
                    .advisors(SpringAiTools.resume())
                    .call()
                    .content();

            assertThat(answer).isEqualTo("Done");
            assertThat(model.responses()).containsExactly("\"Refunded A-1\"");
        });
    }

    static class Resumer {

        private final List<String> sent = new CopyOnWriteArrayList<>();
        private final UserDetailsService users = name -> new User(name, "", List.of());
        private final ToolLoop loop;
        private final ToolRegistry tools;

        Resumer(ChatModel model, PausedRuns pausedRuns, ToolRegistry tools) {
            this.loop = ToolLoop.builder(model).pausedRuns(pausedRuns).build();
            this.tools = tools;
        }

        @Async
        @EventListener(condition = "#event.type.name() matches 'APPROVED|DENIED|EXPIRED'")
        void decided(ToolApprovalEvent event) {
            PendingApproval request = event.request();
            UserDetails user = users.loadUserByUsername(request.userId());
            ToolExecutionContext context = ToolExecutionContext.builder()
                    .tenantId(request.tenantId())
                    .conversationId(request.conversationId())
                    .build();
            loop.resume(tools, context, new UsernamePasswordAuthenticationToken(user, null, user.getAuthorities()))
                    .ifPresent(result -> send(user, result.text()));
        }

        private void send(UserDetails user, String text) {
            sent.add(user.getUsername() + ": " + text);
        }
    }

    static class Refunds {

        private final List<String> effects = new CopyOnWriteArrayList<>();

        @AgentTool(description = "Sends an e-mail")
        public void mail() {
            effects.add("mail");
        }

        List<String> effects() {
            return effects;
        }

        @AgentTool(description = "Refunds an order", requiresConfirmation = true)
        public String refund(String order) {
            effects.add("refund");
            return "Refunded " + order;
        }
    }
}
