package dev.agenttools.format;

import static org.assertj.core.api.Assertions.assertThat;

import com.anthropic.models.messages.MessageParam;
import com.anthropic.models.messages.Tool;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.openai.models.chat.completions.ChatCompletionFunctionTool;
import com.openai.models.chat.completions.ChatCompletionToolMessageParam;
import com.openai.models.responses.FunctionTool;
import com.openai.models.responses.ResponseInputItem;
import dev.agenttools.ToolCall;
import dev.agenttools.Toolbox;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The providers' side: it writes responses, and reads requests with the official SDKs' types where there are any. */
final class Providers {

    static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();
    static final ObjectMapper OPENAI = com.openai.core.ObjectMappers.jsonMapper();
    static final ObjectMapper ANTHROPIC = com.anthropic.core.ObjectMappers.jsonMapper();

    private Providers() {}

    record Definition(String name, JsonNode schema, boolean strict) {}

    /** Reads a toolbox's definitions, and asserts that the provider would take them. */
    static List<Definition> definitions(ToolFormat format, Toolbox toolbox) {
        JsonNode tools = JSON.readTree(format.definitions(toolbox));
        JsonNode listed = format == ToolFormat.GEMINI ? tools.path(0).path("functionDeclarations") : tools;
        List<Definition> definitions =
                listed.valueStream().map(tool -> definition(format, tool)).toList();
        ProviderRules.check(format, definitions);
        return definitions;
    }

    private static Definition definition(ToolFormat format, JsonNode tool) {
        switch (format) {
            case OPENAI_CHAT, OPENAI_CHAT_STRICT -> {
                ChatCompletionFunctionTool read =
                        read(OPENAI, tool, ChatCompletionFunctionTool.class).validate();
                known(read._additionalProperties());
                known(read.function()._additionalProperties());
                return new Definition(
                        read.function().name(),
                        tool.at("/function/parameters"),
                        read.function().strict().orElseThrow());
            }
            case OPENAI_RESPONSES, OPENAI_RESPONSES_STRICT -> {
                FunctionTool read = read(OPENAI, tool, FunctionTool.class).validate();
                known(read._additionalProperties());
                return new Definition(
                        read.name(), tool.get("parameters"), read.strict().orElseThrow());
            }
            case ANTHROPIC, ANTHROPIC_STRICT -> {
                Tool read = read(ANTHROPIC, tool, Tool.class).validate();
                known(read._additionalProperties());
                return new Definition(
                        read.name(), tool.get("input_schema"), read.strict().orElse(false));
            }
            default -> {
                String key = format == ToolFormat.GEMINI ? "parametersJsonSchema" : "parameters";
                return new Definition(tool.get("name").stringValue(), tool.get(key), false);
            }
        }
    }

    /** Each result as its id, a colon and its text. */
    static List<String> results(ToolFormat format, String json) {
        JsonNode items = JSON.readTree(json);
        return switch (format) {
            case OPENAI_CHAT, OPENAI_CHAT_STRICT ->
                items.valueStream()
                        .map(item -> read(OPENAI, item, ChatCompletionToolMessageParam.class)
                                .validate())
                        .map(read -> read.toolCallId() + ":" + read.content().asText())
                        .toList();
            case OPENAI_RESPONSES, OPENAI_RESPONSES_STRICT ->
                items.valueStream()
                        .map(item -> read(OPENAI, item, ResponseInputItem.class)
                                .validate()
                                .asFunctionCallOutput())
                        .map(read -> read._callId() + ":" + read.output().asString())
                        .toList();
            case ANTHROPIC, ANTHROPIC_STRICT ->
                read(ANTHROPIC, items.get(0), MessageParam.class).validate().content().asContentBlockParams().stream()
                        .map(block -> block.asToolResult())
                        .map(read -> read.toolUseId() + ":"
                                + read.content().orElseThrow().asString())
                        .toList();
            case GEMINI ->
                items.findValues("functionResponse").stream()
                        .map(item -> item.get("id").stringValue() + ":"
                                + item.get("response").iterator().next().stringValue())
                        .toList();
            case GEMINI_INTERACTIONS ->
                items.valueStream()
                        .map(item -> item.get("call_id").stringValue() + ":"
                                + item.get("result").stringValue())
                        .toList();
        };
    }

    /** A response in which the model thinks or talks, and then asks for the calls. */
    static String response(ToolFormat format, ToolCall... calls) {
        return switch (format) {
            case OPENAI_CHAT, OPENAI_CHAT_STRICT -> fill("""
                    {"id":"c","object":"chat.completion","created":1,"model":"m","choices":[{"index":0,"logprobs":null,
                     "finish_reason":"tool_calls","message":{"role":"assistant","content":null,"refusal":null,
                     "tool_calls":[%s]}}]}""", """
                    {"id":"%s","type":"function","function":{"name":"%s","arguments":%4$s}}""", calls);
            case OPENAI_RESPONSES, OPENAI_RESPONSES_STRICT -> fill("""
                    {"id":"r","object":"response","error":null,"output":[{"type":"reasoning","id":"rs","summary":[]},%s]}
                    """, """
                    {"type":"function_call","id":"fc","call_id":"%s","name":"%s","arguments":%4$s,"status":"completed"}
                    """, calls);
            case ANTHROPIC, ANTHROPIC_STRICT -> fill("""
                    {"id":"m","type":"message","role":"assistant","model":"m","stop_reason":"tool_use",
                     "usage":{"input_tokens":1,"output_tokens":1},"content":[{"type":"text","text":"Grüße 🔍"},%s]}
                    """, """
                    {"type":"tool_use","caller":{"type":"direct"},"id":"%s","name":"%s","input": %s }""", calls);
            case GEMINI -> fill("""
                    {"candidates":[{"finishReason":"STOP","content":{"role":"model","parts":[{"text":"🔍"},%s]}}]}""", """
                    {"functionCall":{"id":"%s","name":"%s","args":%s},"thoughtSignature":"c2ln"}""", calls);
            case GEMINI_INTERACTIONS -> fill("""
                    {"id":"i","status":"requires_action","steps":[{"type":"thought","signature":"c2ln"},%s]}""", """
                    {"type":"function_call","id":"%s","name":"%s","arguments":%s}""", calls);
        };
    }

    private static String fill(String envelope, String template, ToolCall... calls) {
        return envelope.formatted(Arrays.stream(calls)
                .map(call -> template.formatted(
                        call.id(), call.name(), call.arguments(), JSON.writeValueAsString(call.arguments())))
                .collect(Collectors.joining(",")));
    }

    static <T> T read(ObjectMapper sdk, JsonNode json, Class<T> type) {
        try {
            return sdk.readValue(json.toString(), type);
        } catch (JsonProcessingException ex) {
            throw new AssertionError(ex);
        }
    }

    private static void known(Map<String, ?> unknownFields) {
        assertThat(unknownFields).as("fields that the SDK does not know").isEmpty();
    }
}
