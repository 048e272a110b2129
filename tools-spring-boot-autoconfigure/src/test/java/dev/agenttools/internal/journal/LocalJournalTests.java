package dev.agenttools.internal.journal;

import static dev.agenttools.support.Fixtures.mistake;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.JournalQuery;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolJournal;
import dev.agenttools.ToolResult;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class LocalJournalTests {

    @Test
    void oncePerAndAtomicNeedTheSharedStore() {
        runner(Till.class)
                .run(context -> assertThat(mistake(context))
                        .contains("is to run once per orderId", "Set agent.tools.store to jdbc."));
        withNote()
                .withPropertyValues("agent.tools.overrides.note.atomic=true")
                .run(context -> assertThat(mistake(context))
                        .contains("overrides.note.atomic", "Set agent.tools.store to jdbc."));
    }

    @Test
    void keyMustBeAnArgumentOfAWrite() {
        ApplicationContextRunner runner = new OncePerTests().application(Till.class);

        runner.withPropertyValues("agent.tools.overrides.order.once-per=orderId")
                .run(context ->
                        assertThat(mistake(context)).contains("has no argument 'orderId'", "Name one of item, size"));
        runner.withPropertyValues("agent.tools.overrides.menu.once-per=page")
                .run(context -> assertThat(mistake(context)).contains("Tool 'menu' is read-only"));
        runner.withPropertyValues("agent.tools.toolsets.till.once-per=item")
                .run(context -> assertThat(context).hasNotFailed());
    }

    @Test
    void floodOfRefusalsIsBoundedAndPushesOutNoRequest() {
        ToolExecutionContext request =
                ToolExecutionContext.builder().requestId("m-1").build();
        withNote().run(context -> {
            tools(context).call("note", "{}", request);
            for (int i = 0; i < 1_500; i++) {
                tools(context).call("note", "x ".repeat(1_000));
            }

            assertThat(context.getBean(ToolJournal.class)
                            .find(JournalQuery.all().withLimit(1_000))
                            .entries())
                    .hasSizeBetween(100, 999);
            assertThat(tools(context).call("note", "{}", request).replayed()).isTrue();
        });
    }

    @Test
    void largeResultsMakeWayBeforeTheKeysOfTheirRequests() {
        runner().withBean(
                        ToolDefinition.class,
                        () -> ToolDefinition.builder("print")
                                .handler((arguments, context) -> "page ".repeat(2_000))
                                .build())
                .run(context -> {
                    IntFunction<ToolResult> deliver = i -> tools(context)
                            .call(
                                    "print",
                                    "{}",
                                    ToolExecutionContext.builder()
                                            .requestId("m-" + i)
                                            .build());
                    IntStream.range(0, 1_000).forEach(deliver::apply);

                    assertThat(deliver.apply(0).content())
                            .startsWith("[Already done")
                            .doesNotContain("page");
                    assertThat(deliver.apply(999).content())
                            .startsWith("[Already done")
                            .contains("page");
                });
    }

    private static ApplicationContextRunner withNote() {
        return runner().withBean(
                        ToolDefinition.class,
                        () -> ToolDefinition.builder("note")
                                .handler((arguments, context) -> "noted")
                                .build());
    }
}
