package dev.agenttools.format;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolResult;
import dev.agenttools.Toolbox;
import dev.agenttools.internal.format.AnthropicMessages;
import dev.agenttools.internal.format.GeminiContent;
import dev.agenttools.internal.format.GeminiInteractions;
import dev.agenttools.internal.format.OpenAiChat;
import dev.agenttools.internal.format.OpenAiResponses;
import dev.agenttools.internal.format.Protocol;
import dev.agenttools.internal.format.SchemaDialect;
import java.util.List;

/**
 * A provider's JSON for tools, for an application that talks to the provider itself. Send {@link #definitions}, run the
 * {@link #calls} of the response with {@link Toolbox#callAll}, and send the model's turn back {@link #withValidArguments},
 * followed by the {@link #results}.
 *
 * <p>A strict variant asks the provider to hold the model to each tool's schema. A tool whose schema the provider's
 * strict mode cannot express goes out <b>non-strict</b>, and a constraint that it cannot carry moves into the
 * description. Either way, the registry enforces the tool's own schema. All formats are safe for concurrent use.
 */
@SuppressWarnings("ImmutableEnumChecker") // A format's only state is a cache.
public enum ToolFormat {

    /** OpenAI Chat Completions, and the servers that imitate it. */
    OPENAI_CHAT(new OpenAiChat(), SchemaDialect.OPENAI),

    /** {@link #OPENAI_CHAT} in strict mode, where the model sends null for an optional value that it leaves out. */
    OPENAI_CHAT_STRICT(new OpenAiChat(), SchemaDialect.OPENAI_STRICT),

    /** OpenAI Responses. */
    OPENAI_RESPONSES(new OpenAiResponses(), SchemaDialect.OPENAI),

    /** {@link #OPENAI_RESPONSES} in strict mode, with the schemas of {@link #OPENAI_CHAT_STRICT}. */
    OPENAI_RESPONSES_STRICT(new OpenAiResponses(), SchemaDialect.OPENAI_STRICT),

    /** Anthropic Messages. */
    ANTHROPIC(new AnthropicMessages(), SchemaDialect.ANTHROPIC),

    /**
     * {@link #ANTHROPIC} in strict mode. One request may have 20 strict tools, with 24 optional and 16 union-typed
     * parameters between them. Tools take their share in the toolbox's order, and one that does not fit is non-strict.
     */
    ANTHROPIC_STRICT(new AnthropicMessages(), SchemaDialect.ANTHROPIC_STRICT),

    /** Gemini {@code generateContent}. */
    GEMINI(new GeminiContent(), SchemaDialect.GEMINI),

    /** Gemini Interactions. */
    GEMINI_INTERACTIONS(new GeminiInteractions(), SchemaDialect.GEMINI);

    private final Protocol protocol;
    private final SchemaDialect dialect;

    ToolFormat(Protocol protocol, SchemaDialect dialect) {
        this.protocol = protocol;
        this.dialect = dialect;
    }

    /** The JSON array for a request's {@code tools}. The same tools always give the same text. */
    public String definitions(Toolbox toolbox) {
        return protocol.definitions(dialect.export(toolbox.tools())).toString();
    }

    /**
     * Reads the calls that a response asks for, in order, and none if the model has answered. Of several choices or
     * candidates, only the first counts. Arguments are passed on as the model wrote them, valid or not, and those that
     * the token limit cut off are made incomplete, so that the registry refuses them.
     *
     * @param responseJson a whole response body that was not streamed, or just the model's message in it
     * @throws IllegalArgumentException if the text is not such a response, as with a provider's error, or if
     *     the turn has failed, is still in progress or {@link #isPaused}. The message never quotes the text.
     */
    public List<ToolCall> calls(String responseJson) {
        return protocol.calls(responseJson);
    }

    /** Whether the model has paused a long turn, as Anthropic's server tools do. Send the turn back to continue it. */
    public boolean isPaused(String responseJson) {
        return protocol.isPaused(responseJson);
    }

    /**
     * The response from which to take the model's turn for the next request. Arguments that are no JSON object are
     * replaced with one, because some servers refuse a history that holds them. Every other character is kept.
     */
    public String withValidArguments(String responseJson) {
        return protocol.withValidArguments(responseJson);
    }

    /**
     * The JSON array of messages or items to append to the conversation, straight after the model's turn. It holds
     * only the id, name and {@linkplain ToolResult#content() content} of each result, whether it is an error,
     * and the {@linkplain ToolResult#media() media} that the API takes. Where it takes none in a result, as Chat
     * Completions, a user's message with the media comes last.
     */
    public String results(List<ToolResult> results) {
        return results.isEmpty() ? "[]" : protocol.results(results).toString();
    }
}
