package dev.agenttools.internal.redaction;

import static dev.agenttools.internal.redaction.Samples.MARK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.NotSecret;
import dev.agenttools.Secret;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import dev.agenttools.autoconfigure.AgentToolsAutoConfiguration;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import tools.jackson.databind.json.JsonMapper;

class ToolRedactionSettingsTests {

    private static final String TOKEN = Samples.jwt();
    private static final String OWN = Samples.random(20);

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(AgentToolsAutoConfiguration.class))
            .withPropertyValues("app.password=" + OWN)
            .withBean(Shop.class);

    record Quote(@NotSecret String quoteToken, @Secret int margin) {}

    static class Shop {

        private final List<String> saved = new CopyOnWriteArrayList<>();

        List<String> saved() {
            return saved;
        }

        @AgentTool(description = "Returns a quote", readOnly = true)
        Map<String, String> quote(String text) {
            return Map.of("quoteToken", text);
        }

        @AgentTool(description = "Returns a quote", readOnly = true, settings = "redaction.keep=link,quoteToken")
        Map<String, String> declaredQuote(String text) {
            return quote(text);
        }

        @AgentTool(
                description = "Returns many quotes",
                readOnly = true,
                cacheTtl = "1h",
                settings = {"redaction.keep=quoteToken", "cache-shared=true"})
        List<Map<String, String>> manyQuotes(String text) {
            saved.add("ran");
            return Collections.nCopies(1000, quote(text));
        }

        @AgentTool(description = "Returns typed quotes", readOnly = true)
        Stream<Quote> quotes(int count) {
            return Stream.generate(() -> new Quote(TOKEN, 7)).limit(count);
        }

        @AgentTool(description = "Reads a file", readOnly = true)
        String read(String text) {
            return text;
        }

        @AgentTool(description = "Saves a file", idempotent = true)
        void save(String text) {
            saved.add(text);
        }
    }

    @Test
    void keepHoldsForItsOwnToolOrToolset() {
        runner.run(context -> {
            assertThat(call(context, "declaredQuote", TOKEN).content()).contains(TOKEN);
            assertThat(call(context, "quote", TOKEN).content()).doesNotContain(TOKEN);
        });
        for (String place : List.of("overrides.quote", "toolsets.shop")) {
            runner.withPropertyValues("agent.tools." + place + ".redaction.keep=quote-token")
                    .run(context -> {
                        assertThat(call(context, "quote", TOKEN).content()).contains(TOKEN);
                        assertThat(call(context, "quote", OWN).content()).doesNotContain(OWN);
                        assertThat(call(context, "read", "token=" + TOKEN).content())
                                .doesNotContain(TOKEN);
                    });
        }
    }

    @Test
    void keepHoldsInAnArtifactAndInACachedResult(@TempDir Path directory) {
        runner.withPropertyValues("agent.tools.artifacts.enabled=true", "agent.tools.artifacts.directory=" + directory)
                .run(context -> {
                    for (int i = 0; i < 2; i++) {
                        ToolResult result = call(context, "manyQuotes", TOKEN + " " + OWN);
                        String id = result.artifactId().orElseThrow();
                        ToolRegistry tools = context.getBean(ToolRegistry.class);
                        assertThat(List.of(
                                        result,
                                        tools.call("read_artifact", "{\"id\":\"" + id + "\",\"offset\":50000}"),
                                        tools.call("search_artifact", "{\"id\":\"" + id + "\",\"pattern\":\"quote\"}"),
                                        tools.call("query_artifact", "{\"id\":\"" + id + "\",\"path\":\"$[500].*\"}")))
                                .allSatisfy(page -> assertThat(page.content())
                                        .contains(TOKEN + " " + MARK)
                                        .doesNotContain(OWN));
                    }
                    assertThat(context.getBean(Shop.class).saved()).containsExactly("ran");
                });
    }

    @Test
    void annotationsHoldInAResultOfAnySize() {
        String quote = "{\"quoteToken\":\"" + TOKEN + "\",\"margin\":\"" + MARK + "\"}";
        runner.run(context -> {
            ToolRegistry tools = context.getBean(ToolRegistry.class);
            assertThat(tools.call("quotes", "{\"count\":1}").content()).isEqualTo("[" + quote + "]");
            assertThat(tools.call("quotes", "{\"count\":5000}").content())
                    .contains(quote)
                    .doesNotContain(KeptValues.TAG, "\"quoteToken\":\"" + MARK);
        });
    }

    @Test
    void modelCannotSaveAMaskOrAMarkerThatItHasRead() {
        Map<String, String> reasons = Map.of("password: " + OWN + "\n", "secret", "line\n".repeat(20_000), "cut");
        runner.run(context -> {
            reasons.forEach((file, reason) -> {
                ToolResult result =
                        call(context, "save", call(context, "read", file).content());
                assertThat(result.error().orElseThrow().code()).isEqualTo(ToolErrorCode.INVALID_ARGUMENTS);
                assertThat(result.content()).contains("did not run", reason);
            });
            ToolRegistry tools = context.getBean(ToolRegistry.class);
            for (String mask : List.of(
                    "\\u005bREDACTED]",
                    "\\\\u005bREDACTED\\\\u005d",
                    "\\\\[REDACTED\\\\]",
                    "[RED\\u0041CTED]",
                    "a=%5bREDACTED%5D",
                    "a".repeat(100_000) + MARK)) {
                assertThat(tools.call("save", "{\"text\":\"" + mask + "\"}").content())
                        .contains("did not run");
            }
            assertThat(context.getBean(Shop.class).saved()).isEmpty();
        });
    }

    @Test
    void maskReachesAReadOnlyToolADirectCallAndAToolThatOptsOut() {
        runner.run(context -> {
            assertThat(call(context, "read", MARK).content()).isEqualTo(MARK);
            call(context, "save", "[a] was redacted");
            context.getBean(Shop.class).save(MARK);
            assertThat(context.getBean(Shop.class).saved()).containsExactly("[a] was redacted", MARK);
        });
        runner.withPropertyValues("agent.tools.overrides.save.allow-masked-arguments=true")
                .run(context -> {
                    call(context, "save", MARK);
                    assertThat(context.getBean(Shop.class).saved()).containsExactly(MARK);
                });
    }

    private static ToolResult call(ApplicationContext context, String tool, String text) {
        return context.getBean(ToolRegistry.class)
                .call(tool, JsonMapper.shared().writeValueAsString(Map.of("text", text)));
    }
}
