package dev.agenttools.clients;

import static dev.agenttools.format.ToolFormat.ANTHROPIC;
import static dev.agenttools.format.ToolFormat.GEMINI;

import dev.langchain4j.model.anthropic.AnthropicChatModel;
import dev.langchain4j.model.anthropic.AnthropicStreamingChatModel;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.googleai.GoogleAiGeminiChatModel;
import dev.langchain4j.model.googleai.GoogleAiGeminiStreamingChatModel;
import dev.langchain4j.model.ollama.OllamaChatModel;
import dev.langchain4j.model.ollama.OllamaStreamingChatModel;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.langchain4j.model.openai.OpenAiStreamingChatModel;

/** LangChain4j's own model clients with their default settings, pointed at a stub. */
final class LangChain4jModels {

    private LangChain4jModels() {}

    static ChatModel blocking(Provider provider, String url, boolean strict) {
        return switch (provider) {
            case OPENAI ->
                OpenAiChatModel.builder()
                        .baseUrl(url)
                        .apiKey("unused")
                        .modelName("stub")
                        .maxRetries(0)
                        .strictTools(strict)
                        .build();
            case ANTHROPIC ->
                AnthropicChatModel.builder()
                        .baseUrl(url)
                        .apiKey("unused")
                        .modelName("stub")
                        .maxRetries(0)
                        .strictTools(strict)
                        .build();
            case GEMINI ->
                GoogleAiGeminiChatModel.builder()
                        .baseUrl(url)
                        .apiKey("unused")
                        .modelName("stub")
                        .maxRetries(0)
                        .build();
            case OLLAMA ->
                OllamaChatModel.builder()
                        .baseUrl(url)
                        .modelName("stub")
                        .maxRetries(0)
                        .build();
        };
    }

    static StreamingChatModel streaming(Provider provider, String url) {
        return switch (provider) {
            case OPENAI ->
                OpenAiStreamingChatModel.builder()
                        .baseUrl(url)
                        .apiKey("unused")
                        .modelName("stub")
                        .build();
            case ANTHROPIC ->
                AnthropicStreamingChatModel.builder()
                        .baseUrl(url)
                        .apiKey("unused")
                        .modelName("stub")
                        .build();
            case GEMINI ->
                GoogleAiGeminiStreamingChatModel.builder()
                        .baseUrl(url)
                        .apiKey("unused")
                        .modelName("stub")
                        .build();
            case OLLAMA ->
                OllamaStreamingChatModel.builder()
                        .baseUrl(url)
                        .modelName("stub")
                        .build();
        };
    }
}
