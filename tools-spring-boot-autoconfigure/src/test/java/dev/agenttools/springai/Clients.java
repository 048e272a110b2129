package dev.agenttools.springai;

import dev.agenttools.autoconfigure.SpringAiToolsAutoConfiguration;
import dev.agenttools.support.Fixtures;
import java.time.Duration;
import java.util.stream.Collectors;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.model.chat.client.autoconfigure.ChatClientAutoConfiguration;
import org.springframework.ai.model.tool.autoconfigure.ToolCallingAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** Spring AI's auto-configured client, for tests. */
public final class Clients {

    private Clients() {}

    public static ApplicationContextRunner runner(ChatModel model, Class<?>... beans) {
        return Fixtures.runner(beans)
                .withBean(ChatModel.class, () -> model)
                .withConfiguration(AutoConfigurations.of(
                        SpringAiToolsAutoConfiguration.class,
                        ToolCallingAutoConfiguration.class,
                        ChatClientAutoConfiguration.class));
    }

    static ChatClient.ChatClientRequestSpec request(ApplicationContext context) {
        return context.getBean(ChatClient.Builder.class).build().prompt("Go");
    }

    static String answer(ChatClient.ChatClientRequestSpec request, boolean streaming) {
        return streaming
                ? request.stream().content().collect(Collectors.joining()).block(Duration.ofSeconds(20))
                : request.call().content();
    }
}
