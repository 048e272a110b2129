package dev.agenttools.clients;

import com.google.genai.Client;
import com.google.genai.types.HttpOptions;
import org.springframework.ai.anthropic.AnthropicChatModel;
import org.springframework.ai.anthropic.AnthropicChatOptions;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.google.genai.GoogleGenAiChatModel;
import org.springframework.ai.google.genai.GoogleGenAiChatOptions;
import org.springframework.ai.ollama.OllamaChatModel;
import org.springframework.ai.ollama.api.OllamaApi;
import org.springframework.ai.ollama.api.OllamaChatOptions;
import org.springframework.ai.openai.OpenAiChatModel;
import org.springframework.ai.openai.OpenAiChatOptions;

/** Spring AI's own model clients, pointed at a stub. */
final class SpringAiModels {

    private SpringAiModels() {}

    static ChatModel create(Provider provider, String url) {
        return switch (provider) {
            case OPENAI ->
                OpenAiChatModel.builder()
                        .options(OpenAiChatOptions.builder()
                                .baseUrl(url)
                                .apiKey("unused")
                                .maxRetries(0)
                                .model("stub")
                                .build())
                        .build();
            case ANTHROPIC ->
                AnthropicChatModel.builder()
                        .options(AnthropicChatOptions.builder()
                                .baseUrl(url)
                                .apiKey("unused")
                                .maxRetries(0)
                                .model("stub")
                                .build())
                        .build();
            case GEMINI ->
                GoogleGenAiChatModel.builder()
                        .genAiClient(Client.builder()
                                .apiKey("unused")
                                .vertexAI(false)
                                .httpOptions(HttpOptions.builder().baseUrl(url).build())
                                .build())
                        .options(GoogleGenAiChatOptions.builder().model("stub").build())
                        .build();
            case OLLAMA ->
                OllamaChatModel.builder()
                        .ollamaApi(OllamaApi.builder().baseUrl(url).build())
                        .options(OllamaChatOptions.builder().model("stub").build())
                        .build();
        };
    }
}
