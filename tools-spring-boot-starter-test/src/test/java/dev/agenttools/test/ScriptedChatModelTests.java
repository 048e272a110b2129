package dev.agenttools.test;

import static dev.agenttools.test.ScriptedChatModel.toolCall;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.tool.annotation.Tool;

class ScriptedChatModelTests {

    private final ScriptedChatModel model = new ScriptedChatModel();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void drivesAChatClientThroughItsTools(boolean streaming) {
        model.thenCallAll(toolCall("twice", "{\"n\":1}"), toolCall("twice", "{\"n\":4}"))
                .thenSay("Done");
        ChatClient.ChatClientRequestSpec request =
                ChatClient.create(model).prompt("Go").tools(new Sums());

        String answer = streaming
                ? request.stream().content().blockLast()
                : request.call().content();

        assertThat(answer).isEqualTo("Done");
        assertThat(model.toolResponses()).containsExactly("2", "8");
        assertThat(model.prompts()).hasSize(2);
        assertThat(model.isFinished()).isTrue();
    }

    @Test
    void aPromptPastTheEndFailsTheTestUntilTheModelIsReset() {
        assertThat(model.thenSay("One").isFinished()).isFalse();
        assertThat(model.call("Hello")).isEqualTo("One");

        assertThatThrownBy(() -> model.call("And?"))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("prompt 2, but its script ends after step 1");
        assertThat(model.reset().thenSay("Two").call("Hello")).isEqualTo("Two");
    }

    static class Sums {

        @Tool
        public int twice(int n) {
            return 2 * n;
        }
    }
}
