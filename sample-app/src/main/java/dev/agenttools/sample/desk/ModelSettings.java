package dev.agenttools.sample.desk;

import static org.springframework.util.StringUtils.hasText;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Which model holds the conversation. With neither a base URL nor a key, it is a script.
 *
 * @param baseUrl Address of an OpenAI-compatible API, such as http://localhost:11434/v1 for Ollama.
 * @param apiKey Key for that API, or for OpenAI's when there is no base URL.
 * @param name Name of the model.
 */
@ConfigurationProperties("sample.model")
record ModelSettings(
        @DefaultValue("") String baseUrl,
        @DefaultValue("") String apiKey,
        @DefaultValue("gpt-5-mini") String name) {

    boolean scripted() {
        return !hasText(baseUrl) && !hasText(apiKey);
    }

    /** Names the model for a reader, and leaves out the key. */
    @Override
    public String toString() {
        return scripted() ? "a script, not a language model" : name;
    }
}
