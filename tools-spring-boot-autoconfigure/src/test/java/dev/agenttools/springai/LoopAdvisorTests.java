package dev.agenttools.springai;

import static dev.agenttools.springai.Refunds.REFUND_AND_MAIL;
import static dev.agenttools.springai.Script.calls;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.agenttools.PendingApproval;
import dev.agenttools.ToolApprovals;
import dev.agenttools.springai.ToolLoop.Status;
import dev.agenttools.springai.ToolLoopEvent.Finished;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.client.ChatClient.ChatClientRequestSpec;
import org.springframework.ai.chat.client.advisor.MessageChatMemoryAdvisor;
import org.springframework.ai.chat.client.advisor.SafeGuardAdvisor;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.memory.MessageWindowChatMemory;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.tool.function.FunctionToolCallback;
import org.springframework.context.ApplicationContext;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;

@ParameterizedClass
@CsvSource({"false,bean", "true,bean", "false,plain", "true,plain", "true,advisors"})
class LoopAdvisorTests {

    private static final Authentication ALICE = new TestingAuthenticationToken("alice", "", "refund");

    private final boolean streaming;
    private final String kind;
    private final Refunds refunds = new Refunds();
    private final ChatMemory memory = MessageWindowChatMemory.builder().build();

    LoopAdvisorTests(boolean streaming, String kind) {
        this.streaming = streaming;
        this.kind = kind;
    }

    @BeforeEach
    void signIn() {
        SecurityContextHolder.getContext().setAuthentication(ALICE);
    }

    @AfterEach
    void signOut() {
        SecurityContextHolder.clearContext();
    }

    @Test
    void aChatPausesAndResumesAndItsMemoryGetsOnlyTheQuestionAndTheAnswer() {
        Script model = new Script(REFUND_AND_MAIL);
        withClient(model, (client, context) -> {
            Finished paused = end(client.prompt("Refund me"));
            assertThat(end(client.prompt().advisors(SpringAiTools.resume())).approvalIds())
                    .isEqualTo(paused.approvalIds());
            assertThat(approvals(context).pending())
                    .map(PendingApproval::conversationId)
                    .containsExactly("c-1");
            approvals(context).approve(paused.approvalIds().get(0), "bob");

            assertThat(Clients.answer(client.prompt().advisors(SpringAiTools.resume()), streaming))
                    .isEqualTo("Done");
            assertThat(Clients.answer(client.prompt().advisors(SpringAiTools.resume()), streaming))
                    .isNullOrEmpty();

            assertThat(paused.status()).isEqualTo(Status.WAITING_FOR_APPROVAL);
            assertThat(refunds.effects()).containsExactly("refund 150", "mail");
            assertThat(memory.get("c-1")).map(Message::getText).containsExactly("Refund me", "Done");
            assertThat(model.prompts())
                    .hasSize(2)
                    .allMatch(prompt -> prompt.getSystemMessages().size() == 1);
        });
    }

    @Test
    void anApproversThreadResumesAsTheRequester() {
        withClient(new Script(REFUND_AND_MAIL), (client, context) -> {
            String id = end(client.prompt("Refund me")).approvalIds().get(0);
            SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken("bob", "", "approve"));
            approvals(context).approve(id);

            assertThat(Clients.answer(client.prompt().advisors(SpringAiTools.resume()), streaming))
                    .isNullOrEmpty();
            assertThat(end(client.prompt().advisors(SpringAiTools.resume(ALICE)))
                            .status())
                    .isEqualTo(Status.COMPLETED);
            assertThat(refunds.effects()).containsExactly("refund 150", "mail");
        });
    }

    @Test
    void aNewMessageWithdrawsTheRequestAndGetsTheMemory() {
        Script model = new Script(REFUND_AND_MAIL, calls("receipt", "{}"));
        withClient(model, (client, context) -> {
            end(client.prompt("Refund me"));

            assertThat(Clients.answer(client.prompt("Only the receipt"), streaming))
                    .isEqualTo("Your receipt");

            assertThat(approvals(context).pending()).isEmpty();
            assertThat(model.prompts().get(1).getInstructions())
                    .map(Message::getText)
                    .containsExactly("Be brief", "Refund me", "Only the receipt");
        });
    }

    @Test
    void otherAdvisorsStillSeeEachTurnAndForeignCallbacksAreRefused() {
        withClient(new Script(), (client, context) -> {
            assertThat(Clients.answer(
                            client.prompt("bomb")
                                    .advisors(SafeGuardAdvisor.builder()
                                            .sensitiveWords(List.of("bomb"))
                                            .failureResponse("No")
                                            .build()),
                            streaming))
                    .isEqualTo("No");
            assertThatIllegalStateException()
                    .isThrownBy(() -> end(client.prompt("Go")
                            .tools(FunctionToolCallback.builder("other", () -> "x")
                                    .build())))
                    .withMessageContaining("Tool 'other' is not in the registry");
        });
    }

    private void withClient(Script model, BiConsumer<ChatClient, ApplicationContext> test) {
        Clients.runner(model).withBean(Refunds.class, () -> refunds).run(context -> {
            ToolLoop loop = ToolLoop.builder(model)
                    .pausedRuns(context.getBean(PausedRuns.class))
                    .build();
            ChatClient.Builder builder = switch (kind) {
                case "bean" -> context.getBean(ChatClient.Builder.class);
                case "advisors" -> ChatClient.builder(model).defaultAdvisors(SpringAiTools.advisors());
                default -> ChatClient.builder(model);
            };
            test.accept(
                    builder.defaultSystem("Be brief")
                            .defaultTools(
                                    SpringAiTools.callbacks(tools(context).named("refund")),
                                    SpringAiTools.callbacks(tools(context).named("mail", "receipt")))
                            .defaultAdvisors(
                                    MessageChatMemoryAdvisor.builder(memory).build(), SpringAiTools.advisor(loop))
                            .defaultAdvisors(advisors -> advisors.param(ChatMemory.CONVERSATION_ID, "c-1"))
                            .build(),
                    context);
        });
    }

    private Finished end(ChatClientRequestSpec request) {
        ChatResponse last = streaming
                ? request.stream().chatResponse().blockLast(Duration.ofSeconds(20))
                : request.call().chatResponse();
        return (Finished) ToolLoopEvent.of(last);
    }

    private static ToolApprovals approvals(ApplicationContext context) {
        return context.getBean(ToolApprovals.class);
    }
}
