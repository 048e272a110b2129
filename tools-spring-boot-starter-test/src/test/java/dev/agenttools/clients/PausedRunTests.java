package dev.agenttools.clients;

import static dev.agenttools.clients.Application.CALLER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolApprovals;
import dev.agenttools.springai.PausedRuns;
import dev.agenttools.springai.SpringAiTools;
import dev.agenttools.springai.ToolLoop;
import dev.agenttools.springai.ToolLoopEvent;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.content.Media;
import org.springframework.util.MimeTypeUtils;
import reactor.core.publisher.Flux;
import tools.jackson.databind.JsonNode;

/** A stored run, with Spring AI's real model clients against a stub on loopback. */
@Timeout(60)
class PausedRunTests {

    private static final List<Message> QUESTION = List.of(UserMessage.builder()
            .text("Pay this")
            .media(Media.builder()
                    .mimeType(MimeTypeUtils.IMAGE_PNG)
                    .data(new byte[] {1, 2, 3, 4, 5, 6})
                    .build())
            .build());

    @ParameterizedTest
    @EnumSource
    void theProviderGetsTheSameConversationFromTheStoreAsFromMessagesThatWereNeverStored(
            Provider provider, @TempDir Path directory) {
        try (Application app = new Application(provider, directory)) {
            ChatModel model = app.beans.getBean(ChatModel.class);
            ToolLoop plain = ToolLoop.create(model);
            ToolLoop loop = ToolLoop.builder(model)
                    .pausedRuns(app.beans.getBean(PausedRuns.class))
                    .build();
            ChatClient client = app.beans
                    .getBean(ChatClient.Builder.class)
                    .defaultAdvisors(SpringAiTools.advisor(loop))
                    .defaultTools(SpringAiTools.callbacks(app.tools(), CALLER))
                    .build();

            JsonNode expected = resumed(
                    app,
                    () -> plain.run(QUESTION, app.tools(), CALLER).messages(),
                    messages -> plain.run(messages, app.tools(), CALLER).text());
            JsonNode expectedOfStream = resumed(
                    app,
                    () -> (ToolLoopEvent.Finished)
                            plain.stream(QUESTION, app.tools(), CALLER).blockLast(),
                    end -> textOf(plain.stream(end.result().messages(), app.tools(), CALLER)));

            assertThat(resumed(
                            app,
                            () -> loop.run(QUESTION, app.tools(), CALLER),
                            any -> loop.resume(app.tools(), CALLER)
                                    .orElseThrow()
                                    .text()))
                    .isEqualTo(expected);
            assertThat(resumed(
                            app,
                            () -> client.prompt().messages(QUESTION).call().content(),
                            any -> client.prompt()
                                    .advisors(SpringAiTools.resume())
                                    .call()
                                    .content()))
                    .isEqualTo(expected);
            assertThat(resumed(
                            app,
                            () -> textOf(loop.stream(QUESTION, app.tools(), CALLER)),
                            any -> textOf(loop.resumeStream(app.tools(), CALLER))))
                    .isEqualTo(expectedOfStream);
            assertThat(resumed(
                            app,
                            () -> client.prompt().messages(QUESTION).stream()
                                    .content()
                                    .blockLast(),
                            any -> textOf(client.prompt().advisors(SpringAiTools.resume()).stream()
                                    .chatResponse()
                                    .mapNotNull(ToolLoopEvent::of))))
                    .isEqualTo(expectedOfStream);
            boolean signs = provider == Provider.ANTHROPIC || provider == Provider.GEMINI;
            assertThat(List.of(expected, expectedOfStream))
                    .map(JsonNode::toString)
                    .allMatch(json -> json.contains("AQIDBAUG") && json.contains(Provider.SIGNATURE) == signs);
        }
    }

    /** Pauses, approves and resumes, and gives the conversation that the provider then gets. */
    private static <T> JsonNode resumed(Application app, Supplier<T> pause, Function<T, String> resume) {
        app.script(Turn.calls("pay", "{}", "cancel", "{\"only\":\"A-1\"}"));
        T paused = pause.get();
        ToolApprovals approvals = app.beans.getBean(ToolApprovals.class);
        approvals.approve(approvals.pending().get(0).id());

        assertThat(resume.apply(paused)).isEqualTo("Done");
        assertThat(app.effects()).containsExactly("pay", "cancel A-1");
        JsonNode request = app.stub.lastRequest();
        return request.get(request.has("contents") ? "contents" : "messages");
    }

    private static String textOf(Flux<ToolLoopEvent> events) {
        return events.ofType(ToolLoopEvent.Text.class)
                .map(ToolLoopEvent.Text::text)
                .collect(Collectors.joining())
                .block();
    }
}
