package dev.agenttools.internal.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@EnabledIfEnvironmentVariable(named = "SHARED_DIR", matches = ".+")
class OutsideDataTests {

    @ParameterizedTest
    @ValueSource(strings = {"en-US", "tr-TR"})
    void sampleCallsRunOrAreRefusedInAnyLocale(String languageTag) throws IOException {
        List<JsonNode> samples = read("cases/arguments.jsonl");
        Locale before = Locale.getDefault();
        Locale.setDefault(Locale.forLanguageTag(languageTag));
        try (Calls calls = new Calls(EchoTools.class)) {
            assertSoftly(softly -> samples.forEach(sample -> {
                ToolResult result = calls.registry()
                        .call(
                                sample.get("tool").asString(),
                                sample.get("arguments").asString());
                if (sample.has("returns")) {
                    softly.assertThat(result.content())
                            .as(sample.toString())
                            .isEqualTo(sample.get("returns").asString());
                    return;
                }
                softly.assertThat(result.error().map(error -> error.code()).orElse(null))
                        .as(sample.toString())
                        .isIn(ToolErrorCode.INVALID_ARGUMENTS, ToolErrorCode.UNKNOWN_TOOL);
                sample.get("refused_naming")
                        .forEach(word -> softly.assertThat(result.content()).contains(word.asString()));
            }));
        } finally {
            Locale.setDefault(before);
        }
    }

    @Test
    void leaderboardToolsReceiveTheirTrueArgumentsUnchanged() throws IOException {
        List<JsonNode> entries = read("data/bfcl-dev.jsonl");
        assertThat(entries).hasSize(527);
        try (Calls calls = new Calls()) {
            for (JsonNode entry : entries) {
                String name = entry.at("/tool/name").asString().replace('.', '_');
                String arguments = entry.get("arguments").toString();
                calls.raw(name, false, entry.at("/tool/parameters").toString());

                assertThat(calls.outcome(name, arguments)).isEqualTo(arguments);
                assertThat(calls.outcome(name, "```json\n" + arguments + "\n```"))
                        .isEqualTo(arguments);
                calls.registry().unregister(name);
            }
        }
    }

    @Test
    void toolsOfAnMcpServerNameWhatAnEmptyCallLacks() throws IOException {
        List<JsonNode> tools = read("data/mcp-github-tools.jsonl");
        assertThat(tools).hasSize(117);
        try (Calls calls = new Calls()) {
            for (JsonNode tool : tools) {
                String name = tool.get("name").asString();
                String outcome = calls.raw(name, false, tool.get("inputSchema").toString())
                        .outcome(name, "");
                tool.at("/inputSchema/required")
                        .forEach(key -> assertThat(outcome).contains(key.asString() + ": is required"));
            }
        }
    }

    private static List<JsonNode> read(String file) throws IOException {
        return Files.readAllLines(Path.of(System.getenv("SHARED_DIR"), file)).stream()
                .map(Calls.JSON::readTree)
                .toList();
    }
}
