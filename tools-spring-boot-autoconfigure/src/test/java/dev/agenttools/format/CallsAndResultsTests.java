package dev.agenttools.format;

import static dev.agenttools.ToolErrorCode.INVALID_ARGUMENTS;
import static dev.agenttools.ToolErrorCode.UNKNOWN_TOOL;
import static dev.agenttools.format.Providers.JSON;
import static dev.agenttools.format.Providers.read;
import static dev.agenttools.format.Providers.response;
import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.anthropic.models.messages.Message;
import com.openai.models.chat.completions.ChatCompletion;
import com.openai.models.responses.ResponseOutputItem;
import dev.agenttools.AgentTool;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolResult;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

class CallsAndResultsTests {

    private static final ToolCall PURGE = new ToolCall("a", "purge", "{}");

    static class Bank {

        @AgentTool(description = "Pays")
        public String pay(BigInteger account, BigDecimal amount) {
            return account + " \"got\"\n" + amount;
        }

        @AgentTool(description = "Purges")
        public String purge(Optional<String> only) {
            return only.orElse("everything");
        }
    }

    @ParameterizedTest
    @EnumSource
    void eachCallGetsItsResultWithNumbersExactAndDuplicateKeysRefused(ToolFormat format) {
        String response = response(
                format,
                new ToolCall("a", "pay", "{\"account\":123456789012345678901234567890,\"amount\":1.10}"),
                new ToolCall("b", "pay", "{\"account\":1,\"account\":2,\"amount\":1}"),
                new ToolCall("c", "steal", "{}"));

        runner(Bank.class).run(context -> {
            List<ToolResult> results = tools(context).callAll(format.calls(response), NOBODY);

            failure(results.get(1), INVALID_ARGUMENTS);
            failure(results.get(2), UNKNOWN_TOOL);
            assertThat(Providers.results(format, format.results(results)))
                    .containsExactly(
                            "a:123456789012345678901234567890 \"got\"\n1.10",
                            "b:" + results.get(1).content(),
                            "c:" + results.get(2).content());
        });
    }

    @ParameterizedTest
    @EnumSource
    void argumentsArePassedOnCharacterForCharacterWhateverTheirSize(ToolFormat format) {
        ToolCall[] calls = {
            new ToolCall("a", "t", "{ \"input\" : {\"args\":[1e400, -0.0]},\n\"arguments\":\"\\u00e9}🔍\\\"\" }"),
            new ToolCall("b", "t", "{\"a\":" + "[".repeat(50_000) + "]".repeat(50_000) + "}"),
            new ToolCall("c", "t", "{\"" + "k".repeat(100_000) + "\":" + "9".repeat(100_000) + "}"),
            new ToolCall("d", "t", "[]")
        };

        assertThat(format.calls(response(format, calls))).containsExactly(calls);
    }

    @Test
    void responsesAreReadAsTheSdksWriteThem() throws Exception {
        ChatCompletion chat = read(Providers.OPENAI, tree(ToolFormat.OPENAI_CHAT), ChatCompletion.class)
                .validate();
        ResponseOutputItem item = read(
                        Providers.OPENAI, tree(ToolFormat.OPENAI_RESPONSES).at("/output/1"), ResponseOutputItem.class)
                .validate();
        Message message = read(Providers.ANTHROPIC, tree(ToolFormat.ANTHROPIC), Message.class)
                .validate();

        assertThat(List.of(
                        ToolFormat.OPENAI_CHAT.calls(Providers.OPENAI.writeValueAsString(chat)),
                        ToolFormat.OPENAI_CHAT.calls(Providers.OPENAI.writeValueAsString(
                                chat.choices().get(0).message())),
                        ToolFormat.OPENAI_RESPONSES.calls(
                                "{\"output\":[" + Providers.OPENAI.writeValueAsString(item) + "]}"),
                        ToolFormat.ANTHROPIC.calls(Providers.ANTHROPIC.writeValueAsString(message)),
                        ToolFormat.ANTHROPIC.calls(Providers.ANTHROPIC.writeValueAsString(message.toParam()))))
                .containsOnly(List.of(PURGE));
    }

    @Test
    void callThatTheTokenLimitCutOffDoesNotRunWithWhatIsLeft() {
        ToolCall blank = new ToolCall("a", "purge", "");
        List<ToolCall> anthropic = ToolFormat.ANTHROPIC.calls(
                response(ToolFormat.ANTHROPIC, PURGE, PURGE).replace("reason\":\"tool_use", "reason\":\"max_tokens"));
        List<ToolCall> chat = ToolFormat.OPENAI_CHAT.calls(
                response(ToolFormat.OPENAI_CHAT, blank).replace("reason\":\"tool_calls", "reason\":\"length"));
        List<ToolCall> responses = ToolFormat.OPENAI_RESPONSES.calls(
                response(ToolFormat.OPENAI_RESPONSES, blank).replace("completed", "incomplete"));

        runner(Bank.class).run(context -> {
            List<ToolResult> results = tools(context)
                    .callAll(List.of(anthropic.get(0), anthropic.get(1), chat.get(0), responses.get(0)), NOBODY);
            assertThat(content(results.get(0))).isEqualTo("everything");
            results.subList(1, 4).forEach(result -> failure(result, INVALID_ARGUMENTS));
        });
    }

    @Test
    void turnThatIsNotOverDoesNotLookFinished() {
        String paused = "{\"content\":[{\"type\":\"text\",\"text\":\"Searching\"}],\"stop_reason\":\"pause_turn\"}";
        assertThat(ToolFormat.ANTHROPIC.isPaused(paused)).isTrue();
        assertThat(ToolFormat.ANTHROPIC.isPaused(response(ToolFormat.ANTHROPIC, PURGE)))
                .isFalse();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ToolFormat.ANTHROPIC.calls(paused))
                .withMessageContaining("isPaused");
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> ToolFormat.GEMINI.calls("{\"candidates\":[{\"finishReason\":\"UNEXPECTED_TOOL_CALL\"}]}"))
                .withMessageContaining("UNEXPECTED_TOOL_CALL");
        for (String status : List.of("queued", "in_progress", "failed", "cancelled")) {
            String call = "[{\"type\":\"function_call\",\"name\":\"purge\"}]";
            String response = "{\"status\":\"%s\",\"steps\":%s,\"output\":%s}".formatted(status, call, call);
            for (ToolFormat format : List.of(ToolFormat.OPENAI_RESPONSES, ToolFormat.GEMINI_INTERACTIONS)) {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> format.calls(response))
                        .withMessageContaining(status);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "OPENAI.*")
    void turnGoesBackWithArgumentsThatAreJson(ToolFormat format) {
        ToolCall exact = new ToolCall("a", "t", "{ \"n\": 1.10 }");
        String response = response(
                format,
                exact,
                new ToolCall("b", "t", "{city:'Oslo'}"),
                new ToolCall("c", "t", "{\"a\":"),
                new ToolCall("d", "t", ""));

        assertThat(format.calls(format.withValidArguments(response)))
                .map(ToolCall::arguments)
                .containsExactly(exact.arguments(), "{\"city\":\"Oslo\"}", "{\"invalid_json\":\"{\\\"a\\\":\"}", "{}");
        assertThat(format.withValidArguments(response(format, exact))).isEqualTo(response(format, exact));
    }

    @Test
    void onlyThisTurnsCallsToTheApplicationsToolsAreRead() {
        assertThat(ToolFormat.OPENAI_CHAT.calls("""
                {"choices":[{"message":{"content":"Done"}},
                            {"message":{"tool_calls":[{"id":"a","function":{"name":"purge"}}]}}]}""")).isEmpty();
        assertThat(ToolFormat.ANTHROPIC.calls("""
                {"content":[{"type":"server_tool_use","id":"s","name":"web_search","input":{}},
                            {"type":"tool_use","id":"a","toolset_name":"browser","name":"purge","input":{}}]}""")).containsExactly(new ToolCall("a", "browser.purge", "{}"));
        assertThat(ToolFormat.GEMINI.calls("{\"promptFeedback\":{\"blockReason\":\"SAFETY\"}}"))
                .isEmpty();
        assertThat(ToolFormat.GEMINI_INTERACTIONS.calls("""
                {"steps":[{"type":"function_call","id":"old","name":"purge"},{"type":"function_result","call_id":"old"},
                          {"type":"function_call","id":"a","name":"purge","arguments":{}}]}""")).containsExactly(PURGE);
    }

    @Test
    void failuresAreFlaggedAndAGeminiCallNeedsNoIdOrArguments() {
        List<ToolCall> calls = ToolFormat.GEMINI.calls("""
                {"role":"model","parts":[{"functionCall":{"name":"purge"}},{"functionCall":{"name":"pay"}}]}""");

        runner(Bank.class).run(context -> {
            List<ToolResult> results = tools(context).callAll(calls, NOBODY);

            assertThat(ToolFormat.GEMINI.results(results)).isEqualTo("""
                    [{"role":"user","parts":[{"functionResponse":{"name":"purge","response":{"output":"everything"}}},\
                    {"functionResponse":{"name":"pay","response":{"error":%s}}}]}]""".formatted(
                            JSON.writeValueAsString(results.get(1).content())));
            for (ToolFormat format : List.of(ToolFormat.ANTHROPIC, ToolFormat.GEMINI_INTERACTIONS)) {
                assertThat(JSON.readTree(format.results(results)).findValuesAsString("is_error"))
                        .containsExactly("false", "true");
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void nothingToSendIsAnEmptyList(ToolFormat format) {
        assertThat(format.results(List.of())).isEqualTo("[]");
        runner().run(context -> assertThat(format.definitions(tools(context))).isEqualTo("[]"));
    }

    @ParameterizedTest
    @EnumSource
    void textThatIsNoResponseOfTheFormatIsRefusedWithoutBeingQuoted(ToolFormat format) {
        String whole = response(format, new ToolCall("private", "purge", "{}")).strip();
        List<String> texts = new ArrayList<>(
                List.of("", "private", "data: " + whole, whole + whole, "{\"error\":{\"message\":\"private\"}}"));
        for (int end = 1; end < whole.length(); end++) {
            texts.add(whole.substring(0, end));
        }
        for (ToolFormat other : ToolFormat.values()) {
            if (!response(other, PURGE).equals(response(format, PURGE))) {
                texts.add(response(other, PURGE));
            }
        }

        assertThat(texts)
                .allSatisfy(text -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> format.calls(text))
                        .withMessageContaining("Pass the whole body")
                        .withMessageNotContaining("private")
                        .withNoCause());
    }

    private static JsonNode tree(ToolFormat format) {
        return JSON.readTree(response(format, PURGE));
    }
}
