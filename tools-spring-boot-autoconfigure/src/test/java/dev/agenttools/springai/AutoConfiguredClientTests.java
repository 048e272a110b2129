package dev.agenttools.springai;

import static dev.agenttools.springai.Clients.answer;
import static dev.agenttools.springai.Clients.request;
import static dev.agenttools.springai.Clients.runner;
import static dev.agenttools.springai.Script.calls;
import static dev.agenttools.support.Fixtures.await;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolRegistry;
import dev.agenttools.autoconfigure.SpringAiToolsAutoConfiguration;
import dev.agenttools.internal.springai.SpringAiConvention;
import dev.agenttools.support.Fixtures;
import io.micrometer.common.KeyValue;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.model.tool.DefaultToolCallingManager;
import org.springframework.ai.model.tool.ToolCallingManager;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.ToolCallbackProvider;
import org.springframework.ai.tool.function.FunctionToolCallback;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.context.ApplicationContext;

class AutoConfiguredClientTests {

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void readsOverlapAndAnUnknownNameDoesNotEndTheChat(boolean streaming) {
        Script model = new Script(calls("meet", "{}", "Meet ", "{}", "", "", "meet", ""));
        runner(model, Desk.class).run(context -> {
            assertThat(answer(withTools(context), streaming)).isEqualTo("Done");
            assertThat(model.responses()).hasSize(4).startsWith("\"met\"").endsWith("\"met\"");
            assertThat(model.responses().subList(1, 3)).allMatch(text -> text.contains("unknown_tool"));
        });
    }

    @Test
    void aCallIsObservedOnceAndKeepsItsId() {
        List<Observation.Context> observed = new CopyOnWriteArrayList<>();
        ObservationRegistry registry = ObservationRegistry.create();
        registry.observationConfig().observationHandler(new ObservationHandler<>() {
            @Override
            public boolean supportsContext(Observation.Context candidate) {
                return true;
            }

            @Override
            public void onStop(Observation.Context stopped) {
                observed.add(stopped);
            }
        });
        runner(new Script(calls("note", note("a"))), Desk.class)
                .withBean(ObservationRegistry.class, () -> registry)
                .run(context -> {
                    withTools(context).call().content();

                    assertThat(observed)
                            .filteredOn(observation -> observation.getName().contains("tool"))
                            .singleElement()
                            .satisfies(call -> assertThat(call.getAllKeyValues())
                                    .contains(KeyValue.of("gen_ai.tool.call.id", "c0")));
                });
    }

    @Test
    void otherToolsKeepTheirPlaceInTheBatch() {
        Script model = new Script(calls("note", note("a"), "other", "{}", "note", note("c")));
        runner(model, Desk.class).run(context -> {
            List<String> notes = context.getBean(Desk.class).notes();

            withTools(context).tools(other(() -> notes.add("b"))).call().content();

            assertThat(notes).containsExactly("a", "b", "c");
            assertThat(model.responses()).containsExactly("1", "\"other\"", "3");
        });
    }

    @Test
    void aToolThatTheRequestLeftOutCannotBeCalledByName() {
        Script model = new Script(calls("note", note("a")));
        runner(model, Desk.class).run(context -> {
            Object[] picked = Stream.of(SpringAiTools.callbacks(tools(context)).getToolCallbacks())
                    .filter(callback -> callback.getToolDefinition().name().equals("meet"))
                    .toArray();

            request(context).tools(picked).call().content();

            assertThat(model.responses()).singleElement().asString().contains("unknown_tool");
            assertThat(context.getBean(Desk.class).notes()).isEmpty();
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"max-total-tool-calls=3", "max-calls-per-tool.note=3"})
    void springAisLimitsEndTheChatInTheMiddleOfABatch(String limit) {
        Script model =
                new Script(calls("note", note("a")), calls("note", note("b"), "note", note("c"), "note", note("d")));
        runner(model, Desk.class)
                .withPropertyValues("spring.ai.tools.limits." + limit)
                .run(context -> {
                    assertThat(withTools(context).call().content()).contains("limit (3) exceeded");
                    assertThat(context.getBean(Desk.class).notes()).containsExactly("a", "b", "c");
                });
    }

    @Test
    void aLimitCanAlsoBeToldToTheModel() {
        Script model = new Script(calls("meet", "{}", "meet", "{}", "meet", "{}", "note", note("a")));
        runner(model, Desk.class)
                .withPropertyValues(
                        "spring.ai.tools.limits.max-calls-per-tool-default=2",
                        "spring.ai.tools.limits.on-limit-exceeded=return-error-response")
                .run(context -> {
                    assertThat(withTools(context).call().content()).isEqualTo("Done");
                    assertThat(model.responses())
                            .startsWith("\"met\"", "\"met\"")
                            .endsWith("1");
                    assertThat(model.responses().get(2)).contains("limit (2) exceeded");
                });
    }

    @Test
    void springAiStillResolvesBeansByNameWhenAskedTo() {
        Script model = new Script(calls("other", "{}"));
        runner(model, Desk.class)
                .withBean(ToolCallback.class, () -> other(() -> {}))
                .withPropertyValues("spring.ai.tools.resolution.fallback.enabled=true")
                .run(context -> {
                    withTools(context).call().content();

                    assertThat(model.responses()).containsExactly("\"other\"");
                });
    }

    @Test
    void aRequestWithoutOurToolsBehavesAsBefore() {
        runner(new Script(calls("nope", "{}")), Desk.class)
                .run(context -> assertThatIllegalStateException()
                        .isThrownBy(() ->
                                request(context).tools(other(() -> {})).call().content())
                        .withMessageContaining("No ToolCallback found"));
    }

    @Test
    void aManagerThatIsDeclaredByItsClassStaysInjectable() {
        runner(new Script())
                .withBean(
                        DefaultToolCallingManager.class,
                        () -> ToolCallingManager.builder().build())
                .run(context -> assertThat(context).hasSingleBean(DefaultToolCallingManager.class));
    }

    @Test
    void aToolMayNeedAClientAndNoCallbackIsABean() {
        runner(new Script(), Assistant.class).run(context -> {
            assertThat(tools(context).call("ask", "{}").content()).isEqualTo("Done");
            assertThat(context).doesNotHaveBean(ToolCallback.class).doesNotHaveBean(ToolCallbackProvider.class);
        });
    }

    @Test
    void nothingIsAddedWithoutSpringAi() {
        Fixtures.runner()
                .withConfiguration(AutoConfigurations.of(SpringAiToolsAutoConfiguration.class))
                .withClassLoader(new FilteredClassLoader("org.springframework.ai"))
                .run(context -> assertThat(context)
                        .hasSingleBean(ToolRegistry.class)
                        .doesNotHaveBean(SpringAiConvention.class));
    }

    private static ChatClient.ChatClientRequestSpec withTools(ApplicationContext context) {
        return request(context).tools(SpringAiTools.callbacks(tools(context)));
    }

    private static ToolCallback other(Runnable action) {
        return FunctionToolCallback.builder("other", () -> {
                    action.run();
                    return "other";
                })
                .description("Is not ours")
                .build();
    }

    private static String note(String text) {
        return "{\"text\":\"" + text + "\"}";
    }

    static class Desk {

        private final List<String> notes = new CopyOnWriteArrayList<>();
        private final CountDownLatch both = new CountDownLatch(2);

        @AgentTool(description = "Takes a note")
        public int note(String text) {
            notes.add(text);
            return notes.size();
        }

        @AgentTool(description = "Returns once two calls overlap", readOnly = true)
        public String meet() throws InterruptedException {
            both.countDown();
            await(both);
            return "met";
        }

        List<String> notes() {
            return notes;
        }
    }

    static class Assistant {

        private final ChatClient client;

        Assistant(ChatClient.Builder builder, ToolRegistry tools) {
            this.client = builder.defaultTools(SpringAiTools.callbacks(tools)).build();
        }

        @AgentTool(description = "Asks a model")
        public String ask() {
            return client.prompt("Go").call().content();
        }
    }
}
