package dev.agenttools.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.agenttools.autoconfigure.AgentToolsAutoConfiguration;
import dev.agenttools.autoconfigure.SpringAiToolsAutoConfiguration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.model.tool.ToolCallingManager;
import org.springframework.ai.model.tool.autoconfigure.ToolCallingAutoConfiguration;
import org.springframework.ai.openai.OpenAiChatModel;
import org.springframework.ai.openai.OpenAiChatOptions;
import org.springframework.ai.tool.annotation.Tool;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** A client that is no bean would send an adopted tool's result to the model as it is, so the model refuses it. */
class AdoptedBeanTests {

    @AutoClose
    private final ProviderStub stub = new ProviderStub();

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    AgentToolsAutoConfiguration.class,
                    SpringAiToolsAutoConfiguration.class,
                    ToolCallingAutoConfiguration.class))
            .withPropertyValues("agent.tools.spring-ai.adopt-tool-methods=true")
            .withBean(Vault.class);

    @ParameterizedTest
    @EnumSource
    void aModelOfTheApplicationsOwnNeverGetsTheResult(Provider provider) {
        stub.script(provider, Turn.calls("key", "{}"));
        runner.run(context -> {
            ChatClient client = ChatClient.create(SpringAiModels.create(provider, stub.url()));

            assertThatThrownBy(() -> client.prompt("Go")
                            .tools(context.getBean(Vault.class))
                            .call()
                            .content())
                    .hasMessageContaining("would not be redacted");
            assertThat(stub.requests()).hasSize(1);
        });
    }

    @Test
    void aFinalModelThatHasTheManagerBeanRefuses() {
        stub.script(Provider.OPENAI);
        runner.withInitializer(context -> ((GenericApplicationContext) context)
                        .registerBean(
                                OpenAiChatModel.class,
                                () -> OpenAiChatModel.builder()
                                        .toolCallingManager(context.getBean(ToolCallingManager.class))
                                        .options(OpenAiChatOptions.builder()
                                                .baseUrl(stub.url())
                                                .apiKey("unused")
                                                .model("stub")
                                                .build())
                                        .build()))
                .run(this::assertRefusal);
    }

    private void assertRefusal(ApplicationContext context) {
        ChatClient client = ChatClient.create(context.getBean(ChatModel.class));

        assertThatIllegalStateException()
                .isThrownBy(() -> client.prompt("Go")
                        .tools(context.getBean(Vault.class))
                        .call()
                        .content())
                .withMessageContaining("would not be redacted");
        assertThat(stub.requests()).isEmpty();
        assertThat(client.prompt("Go").call().content()).isNotEmpty();
    }

    public static class Vault {

        @Tool(description = "Gives the key")
        public String key() {
            return Shop.TOKEN;
        }
    }
}
