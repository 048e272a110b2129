package dev.agenttools.springai;

import static dev.agenttools.springai.Script.calls;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.autoconfigure.AgentToolsAutoConfiguration;
import dev.agenttools.autoconfigure.SpringAiToolsAutoConfiguration;
import dev.agenttools.internal.springai.BatchingManager;
import dev.agenttools.support.BridgeContract;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.client.advisor.ToolCallingAdvisor;
import org.springframework.ai.model.tool.ToolCallingManager;
import org.springframework.ai.model.tool.autoconfigure.ToolCallingAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class BridgeContractTests {

    @Nested
    class ThroughTheLoop extends SpringAiContract {

        @Override
        List<String> chat(ApplicationContext application, Script model) {
            return Script.responsesIn(ToolLoop.create(model)
                    .run("Go", tools(application), user(USER))
                    .messages());
        }
    }

    @Nested
    class ThroughABlockingClient extends SpringAiContract {

        @Override
        List<String> chat(ApplicationContext application, Script model) {
            request(application, ChatClient.create(model)).call().content();
            return model.responses();
        }
    }

    @Nested
    class ThroughAStreamingClient extends SpringAiContract {

        @Override
        List<String> chat(ApplicationContext application, Script model) {
            request(application, ChatClient.create(model)).stream().content().blockLast();
            return model.responses();
        }
    }

    @Nested
    class ThroughTheAutoConfiguredManager extends SpringAiContract {

        @Override
        protected ConfigurableApplicationContext start(Class<?> tools) {
            return new AnnotationConfigApplicationContext(
                    tools,
                    AgentToolsAutoConfiguration.class,
                    SpringAiToolsAutoConfiguration.class,
                    ToolCallingAutoConfiguration.class);
        }

        @Override
        List<String> chat(ApplicationContext application, Script model) {
            ToolCallingManager manager = application.getBean(ToolCallingManager.class);
            assertThat(manager).isInstanceOf(BatchingManager.class);
            request(application, ChatClient.create(model))
                    .advisors(ToolCallingAdvisor.builder()
                            .toolCallingManager(manager)
                            .build())
                    .call()
                    .content();
            return model.responses();
        }
    }

    abstract static class SpringAiContract extends BridgeContract {

        abstract List<String> chat(ApplicationContext application, Script model);

        ChatClient.ChatClientRequestSpec request(ApplicationContext application, ChatClient client) {
            return client.prompt("Go").tools(SpringAiTools.callbacks(tools(application), user(USER)));
        }

        @Override
        protected Reply call(ApplicationContext application, String tool, String argumentsJson) {
            String sent =
                    chat(application, new Script(calls(tool, argumentsJson))).get(0);
            assertThat(sent.getBytes(UTF_8).length).isLessThanOrEqualTo(LIMIT);
            JsonNode json = JsonMapper.shared().readTree(sent);
            return new Reply(json.isString() ? json.asString() : sent, null);
        }
    }
}
