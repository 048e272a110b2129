package dev.agenttools.langchain4j;

import static dev.agenttools.support.Fixtures.await;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.support.BridgeContract;
import dev.agenttools.support.Fixtures;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.invocation.InvocationParameters;
import dev.langchain4j.service.AiServices;
import dev.langchain4j.service.tool.AiServiceTool;
import dev.langchain4j.service.tool.ToolProvider;
import dev.langchain4j.service.tool.ToolProviderRequest;
import dev.langchain4j.service.tool.ToolProviderResult;
import jakarta.validation.constraints.Max;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class LangChain4jToolsTests {

    private static final JsonMapper JSON = JsonMapper.shared();

    private final ApplicationContextRunner runner = runner(Desk.class);
    private final Script model = new Script("who", "{}");

    @AfterEach
    void signOut() {
        SecurityContextHolder.clearContext();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSharedServiceRunsToolsAsEachInvocationsUser(boolean async) {
        runner.run(context -> {
            signIn("alice");
            Assistant assistant = assistant(model, LangChain4jTools.provider(tools(context)));
            signIn("bob");

            ask(assistant, async, new InvocationParameters());

            assertThat(model.result().text()).isEqualTo("bob");
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInvocationsContextReplacesTheProvidersAndStaysFromTheModel(boolean async) {
        runner.run(context -> {
            Assistant assistant = assistant(model, LangChain4jTools.provider(tools(context), user("alice")));

            ask(assistant, async, LangChain4jTools.parameters(user("bob", "permission-4711")));

            assertThat(model.result().text()).isEqualTo("bob");
            assertThat(model.requests().toString()).doesNotContain("4711");
        });
    }

    @Test
    void toolsThatAreKeptNeverRunAsTheUserWhoListedThem() {
        runner.run(context -> {
            ToolProvider provider = LangChain4jTools.provider(tools(context));
            AtomicReference<ToolProviderResult> kept = new AtomicReference<>();
            Assistant assistant = assistant(
                    model,
                    request -> kept.updateAndGet(tools -> tools != null ? tools : provider.provideTools(request)));
            signIn("alice");
            ask(assistant, false, new InvocationParameters());
            signIn("bob");

            ask(assistant, false, new InvocationParameters());

            assertThat(model.result().text()).isEqualTo("bob");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"woh", "who"})
    void aNameThatWasNotOfferedGetsAResultAndRunsNothing(String name) {
        runner.run(context -> {
            Script lost = new Script(name, "{}");

            String answer = AiServices.builder(Assistant.class)
                    .chatModel(lost)
                    .toolProvider(LangChain4jTools.provider(tools(context).named("seats")))
                    .hallucinatedToolNameStrategy(LangChain4jTools.unknownToolStrategy(tools(context)))
                    .build()
                    .chat("Go", new InvocationParameters());

            assertThat(answer).isEqualTo("Done");
            assertThat(lost.result().text()).contains("unknown_tool");
        });
    }

    @Test
    void cancellingTheFutureInterruptsTheTool() {
        runner.run(context -> {
            CountDownLatch started = new CountDownLatch(1);
            CountDownLatch interrupted = new CountDownLatch(1);
            AiServiceTool tool =
                    provided(context, ToolDefinition.builder("stall").handler((arguments, caller) -> {
                        started.countDown();
                        try {
                            return Fixtures.hang();
                        } catch (InterruptedException ex) {
                            interrupted.countDown();
                            throw ex;
                        }
                    }));
            CompletableFuture<?> future = tool.toolExecutor()
                    .executeAsync(ToolExecutionRequest.builder().name("stall").build(), null);
            await(started);

            future.cancel(true);

            await(interrupted);
        });
    }

    @Test
    void aMethodsConstraintsStayInTheSchema() {
        runner.run(context -> {
            ask(assistant(model, LangChain4jTools.provider(tools(context))), false, new InvocationParameters());

            JsonNode sent = JSON.readTree(
                    model.requests().get(0).toolSpecifications().get(0).toJson());
            assertThat(sent.at("/parameters/properties/count/maximum").asInt()).isEqualTo(8);
            assertThat(sent.path("parameters"))
                    .isEqualTo(JSON.readTree(tools(context).tools().get(0).inputSchema()));
        });
    }

    @Test
    void aRawSchemaLosesNoConstraint() {
        String schema = """
                {"$schema":"http://json-schema.org/draft-07/schema#","title":"Move","type":"object","minProperties":1,
                 "properties":{"to":{"$ref":"#/definitions/point"},"note":true},
                 "definitions":{"point":{"type":"array","items":[{"type":"integer"},{"type":"integer"}]}}}""";
        runner.run(context -> {
            AiServiceTool tool = provided(
                    context, ToolDefinition.builder("move").parameters(schema).handler((arguments, caller) -> ""));

            JsonNode sent = JSON.readTree(tool.toolSpecification().toJson());
            assertThat(sent.at("/parameters/properties/to/prefixItems")).hasSize(2);
            assertThat(sent.at("/parameters/properties/note").isObject()).isTrue();
            assertThat(sent.path("description").asString())
                    .startsWith("Tries\n")
                    .endsWith(": {\"minProperties\":1}");
        });
    }

    private static AiServiceTool provided(ApplicationContext context, ToolDefinition.Builder builder) {
        ToolDefinition tool = builder.description("Tries").build();
        tools(context).register(tool);
        return LangChain4jTools.provider(tools(context).named(tool.name()))
                .provideTools(new ToolProviderRequest("default", UserMessage.from("Go")))
                .aiServiceTools()
                .get(0);
    }

    private static Assistant assistant(Script model, ToolProvider tools) {
        return AiServices.builder(Assistant.class)
                .chatModel(model)
                .toolProvider(tools)
                .build();
    }

    private static void ask(Assistant assistant, boolean async, InvocationParameters parameters) {
        assertThat(async ? assistant.chatLater("Go", parameters).join() : assistant.chat("Go", parameters))
                .isEqualTo("Done");
    }

    private static void signIn(String name) {
        SecurityContextHolder.setContext(new SecurityContextImpl(new TestingAuthenticationToken(name, "", "user")));
    }

    @Nested
    class ThroughABlockingService extends Contract {

        ThroughABlockingService() {
            super(false);
        }
    }

    @Nested
    class ThroughAnAsynchronousService extends Contract {

        ThroughAnAsynchronousService() {
            super(true);
        }
    }

    abstract static class Contract extends BridgeContract {

        private final boolean async;

        Contract(boolean async) {
            this.async = async;
        }

        @Override
        protected Reply call(ApplicationContext application, String tool, String argumentsJson) {
            Script model = new Script(tool, argumentsJson);
            ToolProvider provider = LangChain4jTools.provider(tools(application), user(USER));
            ask(assistant(model, provider), async, new InvocationParameters());
            return new Reply(
                    model.result().text(), Boolean.TRUE.equals(model.result().isError()));
        }
    }

    interface Assistant {

        String chat(@dev.langchain4j.service.UserMessage String message, InvocationParameters parameters);

        CompletableFuture<String> chatLater(
                @dev.langchain4j.service.UserMessage String message, InvocationParameters parameters);
    }

    static class Desk {

        @AgentTool(description = "Names the caller")
        public String who(ToolExecutionContext context) {
            return context.userId();
        }

        @AgentTool(description = "Books seats")
        public void seats(@Max(8) int count) {}
    }
}
