package dev.agenttools.clients;

import dev.agenttools.ToolCall;
import dev.agenttools.format.ToolFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Each provider's wire format: how it writes a turn, and where a request has its schemas and results. */
enum Provider {
    OPENAI(ToolFormat.OPENAI_CHAT) {
        @Override
        String write(Turn turn, boolean stream) {
            ObjectNode message = object().put("role", "assistant").put("content", turn.text());
            for (ToolCall call : turn.calls()) {
                ArrayNode calls = message.withArrayProperty("tool_calls");
                calls.addObject()
                        .put("index", calls.size() - 1)
                        .put("id", call.id())
                        .put("type", "function")
                        .putObject("function")
                        .put("name", call.name())
                        .put("arguments", call.arguments());
            }
            String reason = switch (turn.stop()) {
                case TOKEN_LIMIT -> "length";
                case FILTERED -> "content_filter";
                default -> turn.calls().isEmpty() ? "stop" : "tool_calls";
            };
            String body = """
                    {"id":"1","object":"chat.completion","created":1,"model":"stub","choices":[\
                    {"index":0,"%s":%s,"finish_reason":"%s"}]}""".formatted(stream ? "delta" : "message", message, reason);
            return stream ? "data: " + body + "\n\ndata: [DONE]\n\n" : body;
        }
    },

    ANTHROPIC(ToolFormat.ANTHROPIC) {
        @Override
        String write(Turn turn, boolean stream) {
            List<ObjectNode> blocks = new ArrayList<>();
            blocks.add(object().put("type", "thinking").put("thinking", THOUGHT).put("signature", SIGNATURE));
            if (!turn.text().isEmpty()) {
                blocks.add(object().put("type", "text").put("text", turn.text()));
            }
            turn.calls()
                    .forEach(call -> blocks.add(object().put("type", "tool_use")
                            .put("id", call.id())
                            .put("name", call.name())
                            .set("input", read(call.arguments()))));
            String reason = switch (turn.stop()) {
                case NORMAL, VERBATIM -> turn.calls().isEmpty() ? "end_turn" : "tool_use";
                case FILTERED -> "refusal";
                case TOKEN_LIMIT -> "max_tokens";
                case UNFINISHED -> "pause_turn";
            };
            String message = """
                    {"id":"1","type":"message","role":"assistant","model":"stub","content":%s,"stop_reason":%s,\
                    "usage":{"input_tokens":1,"output_tokens":1}}""";
            if (!stream) {
                return message.formatted(blocks, '"' + reason + '"');
            }
            return event("message_start", ",\"message\":" + message.formatted("[]", "null"))
                    + blocks.stream()
                            .map(block -> events(",\"index\":" + blocks.indexOf(block), block))
                            .collect(Collectors.joining())
                    + event(
                            "message_delta",
                            ",\"delta\":{\"stop_reason\":\"" + reason + "\"},\"usage\":{\"output_tokens\":1}")
                    + event("message_stop", "");
        }

        private String events(String index, ObjectNode block) {
            ObjectNode start = block.deepCopy();
            List<ObjectNode> deltas = new ArrayList<>();
            for (String key : List.of("text", "thinking", "signature")) {
                if (block.has(key)) {
                    deltas.add(object().put("type", key + "_delta").set(key, start.replace(key, start.stringNode(""))));
                }
            }
            if (block.has("input")) {
                String json = start.replace("input", object()).toString();
                deltas.add(object().put("type", "input_json_delta").put("partial_json", json.equals("{}") ? "" : json));
            }
            return event("content_block_start", index + ",\"content_block\":" + start)
                    + deltas.stream()
                            .map(delta -> event("content_block_delta", index + ",\"delta\":" + delta))
                            .collect(Collectors.joining())
                    + event("content_block_stop", index);
        }

        private String event(String type, String members) {
            return "event: " + type + "\ndata: {\"type\":\"" + type + "\"" + members + "}\n\n";
        }

        @Override
        Stream<JsonNode> results(JsonNode request) {
            return request.findParents("tool_use_id").stream().map(result -> result.get("content"));
        }
    },

    GEMINI(ToolFormat.GEMINI) {
        @Override
        String write(Turn turn, boolean stream) {
            ArrayNode parts = object().putArray("parts");
            parts.addObject().put("thought", true).put("text", THOUGHT);
            // A stream has a chunk with a thought alone, and then one in which a thought precedes the answer.
            String thinking = """
                    data: {"responseId":"1","modelVersion":"stub","candidates":[{"content":{"role":"model","parts":%s}}]}

                    """.formatted(parts);
            if (!turn.text().isEmpty()) {
                parts.addObject().put("text", turn.text());
            }
            for (ToolCall call : turn.calls()) {
                ObjectNode part = parts.addObject();
                part.putObject("functionCall")
                        .put("id", call.id())
                        .put("name", call.name())
                        .set("args", read(call.arguments()));
                if (call.id().equals("c0")) {
                    part.put("thoughtSignature", SIGNATURE);
                }
            }
            String reason = switch (turn.stop()) {
                case NORMAL, VERBATIM -> "STOP";
                case FILTERED -> "SAFETY";
                case TOKEN_LIMIT -> "MAX_TOKENS";
                case UNFINISHED -> "UNEXPECTED_TOOL_CALL";
            };
            String body = """
                    {"responseId":"1","modelVersion":"stub","candidates":[{"content":{"role":"model","parts":%s},"finishReason":"%s"}],\
                    "usageMetadata":{"promptTokenCount":1,"candidatesTokenCount":1,"totalTokenCount":2}}""".formatted(parts, reason);
            return stream ? thinking + "data: " + body + "\n\n" : body;
        }

        @Override
        Stream<JsonNode> results(JsonNode request) {
            return request.findValues("functionResponse").stream().map(result -> result.get("response"));
        }
    },

    /** The formats reach Ollama through its imitation of OpenAI, so they have no constant for it. */
    OLLAMA(null) {
        @Override
        String write(Turn turn, boolean stream) {
            ObjectNode message = object().put("role", "assistant").put("content", turn.text());
            turn.calls()
                    .forEach(call -> message.withArrayProperty("tool_calls")
                            .addObject()
                            .put("id", call.id())
                            .putObject("function")
                            .put("name", call.name())
                            .set("arguments", read(call.arguments())));
            return """
                    {"model":"stub","created_at":"2026-01-01T00:00:00Z","message":%s,"done":true,"done_reason":"%s",\
                    "prompt_eval_count":1,"eval_count":1}
                    """.formatted(message, turn.stop() == Turn.Stop.TOKEN_LIMIT ? "length" : "stop");
        }
    };

    static final String THOUGHT = "Let me look";
    static final String SIGNATURE = "c2lnbmVk";

    final ToolFormat format;

    Provider(ToolFormat format) {
        this.format = format;
    }

    abstract String write(Turn turn, boolean stream);

    Stream<JsonNode> results(JsonNode request) {
        return request.path("messages")
                .valueStream()
                .filter(message -> message.path("role").asString().equals("tool"))
                .map(message -> message.get("content"));
    }

    /** The definition of a tool in a request, or a missing node. */
    static JsonNode tool(JsonNode request, String name) {
        return request.path("tools").findParents("name").stream()
                .filter(tool -> tool.get("name").asString("").equals(name))
                .findFirst()
                .orElse(object().path(name));
    }

    static JsonNode schema(JsonNode request, String name) {
        JsonNode tool = tool(request, name);
        return Stream.of("parameters", "input_schema", "parametersJsonSchema")
                .filter(tool::has)
                .map(tool::get)
                .findFirst()
                .orElseThrow();
    }

    static JsonNode read(String json) {
        return JsonMapper.shared().readTree(json);
    }

    static ObjectNode object() {
        return JsonMapper.shared().createObjectNode();
    }
}
