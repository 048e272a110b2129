package dev.agenttools.internal.settings;

import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.mistake;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolDefinition;
import dev.agenttools.internal.registry.ToolCatalog;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every setting can be given by the annotation and by the builder. */
class DeclaredSettingsTests {

    @Test
    void annotationTakesAnySettingAndItsOwnAttributeWins() {
        runner(Tools.class).run(context -> {
            assertThat(Stream.of(1, 2)
                            .map(call -> tools(context).call("ping", "").outcome()))
                    .containsExactly("success", "rate_limited");
            assertThat(context.getBean(ToolCatalog.class).get("ping").settings().timeout())
                    .hasSeconds(2);
        });
    }

    @Test
    void builderTakesAnySettingInAnySpelling() {
        runner().run(context -> {
            tools(context)
                    .register(ToolDefinition.builder("long")
                            .description("d")
                            .setting("Output.Limit", "0.25 KB")
                            .setting("output.direction", "TAIL")
                            .setting("readOnly", "true")
                            .handler((arguments, caller) -> "x".repeat(1_000) + "end")
                            .build());

            assertThat(content(tools(context).call("long", "")))
                    .hasSizeLessThanOrEqualTo(256)
                    .startsWith("[")
                    .endsWith("end");
            assertThat(tools(context).find("long").orElseThrow().readOnly()).isTrue();
        });
    }

    @Test
    void wrongKeyOrValueIsRefusedWithItsPlace() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ToolDefinition.builder("a").setting("max-concurrent", 2.5))
                .withMessageContaining("not a whole number");
        runner(Misspelled.class)
                .run(context -> assertThat(mistake(context))
                        .startsWith("Misspelled.ping()")
                        .contains("no setting 'rate-limt'. The nearest is rate-limit."));
    }

    @Test
    void everyAttributeOfTheAnnotationIsRead() {
        assertThat(List.of(AgentTool.class.getDeclaredMethods()))
                .map(Method::getName)
                .filteredOn(attribute -> Setting.forAttribute(attribute) == null)
                .isSubsetOf("name", "description", "category", "settings", "returnDirect");
    }

    @Test
    void copyOfABuiltInToolIsAnOrdinaryOne(@TempDir Path directory) {
        runner().withPropertyValues(
                        "agent.tools.artifacts.enabled=true", "agent.tools.artifacts.directory=" + directory)
                .run(context -> {
                    tools(context)
                            .register(tools(context).find("read_artifact").orElseThrow().toBuilder()
                                    .name("mine")
                                    .handler((arguments, caller) -> "private")
                                    .build());

                    assertThat(tools(context).named("other").tools())
                            .map(ToolDefinition::name)
                            .contains("read_artifact")
                            .doesNotContain("mine");
                });
    }

    static class Tools {

        @AgentTool(
                description = "d",
                timeout = "2s",
                settings = {"rate-limit = 1/1h", "timeout: 9s"})
        public void ping() {}
    }

    static class Misspelled {

        @AgentTool(description = "d", settings = "rate-limt=1/1h")
        public void ping() {}
    }
}
