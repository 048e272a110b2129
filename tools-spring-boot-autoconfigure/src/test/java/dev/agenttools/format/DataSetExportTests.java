package dev.agenttools.format;

import static dev.agenttools.format.Providers.JSON;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import dev.agenttools.Toolbox;
import dev.agenttools.format.Providers.Definition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Real tools: those of the Berkeley Function Calling Leaderboard, and of GitHub's MCP server. */
@EnabledIfEnvironmentVariable(named = "SHARED_DIR", matches = ".+")
class DataSetExportTests {

    @Test
    void everyLeaderboardToolIsExportedAndGetsItsTrueArgumentsInEveryFormat() throws IOException {
        List<JsonNode> cases = lines("bfcl-dev.jsonl");
        Map<ToolFormat, Integer> strict = new TreeMap<>();

        runner().run(context -> {
            ToolRegistry registry = tools(context);
            for (JsonNode each : cases) {
                ToolDefinition tool = define(each.get("tool"), "parameters");
                registry.register(tool);
                for (ToolFormat format : ToolFormat.values()) {
                    Definition exported =
                            Providers.definitions(format, registry).get(0);
                    ToolResult result = StrictModel.call(format, registry, exported, each.get("arguments"));
                    content(result);
                    assertThat(JSON.readTree(String.valueOf(result.value())))
                            .as(format + " " + each.get("id"))
                            .isEqualTo(each.get("arguments"));
                    strict.merge(format, exported.strict() ? 1 : 0, Integer::sum);
                }
                registry.unregister(tool.name());
            }
        });

        assertThat(cases).hasSize(527);
        assertThat(strict)
                .containsEntry(ToolFormat.OPENAI_CHAT_STRICT, 521)
                .containsEntry(ToolFormat.ANTHROPIC_STRICT, 521);
    }

    @Test
    void allGitHubToolsAreExportedTogetherInEveryFormat() throws IOException {
        List<JsonNode> github = lines("mcp-github-tools.jsonl");

        runner().run(context -> {
            github.forEach(tool -> tools(context).register(define(tool, "inputSchema")));
            List<Long> strict = new ArrayList<>();
            for (ToolFormat format : ToolFormat.values()) {
                List<Definition> exported = Providers.definitions(format, tools(context));
                assertThat(exported).hasSize(117);
                if (format.name().endsWith("_STRICT")) {
                    strict.add(exported.stream().filter(Definition::strict).count());
                }
            }
            assertThat(strict).containsExactly(114L, 114L, 20L);
        });
    }

    @Test
    void gitHubToolsGetOnlyWhatTheModelMeantInStrictMode() throws IOException {
        List<JsonNode> github = lines("mcp-github-tools.jsonl");
        ToolFormat format = ToolFormat.OPENAI_CHAT_STRICT;
        List<String> nonStrict = new ArrayList<>();

        runner().run(context -> {
            for (JsonNode tool : github) {
                tools(context).register(define(tool, "inputSchema"));
                Toolbox one = tools(context).named(tool.get("name").asString());
                Definition exported = Providers.definitions(format, one).get(0);
                JsonNode meant = least(tool.get("inputSchema"));
                assertThat(JSON.readTree(content(StrictModel.call(format, one, exported, meant))))
                        .isEqualTo(meant);
                if (!exported.strict()) {
                    nonStrict.add(exported.name());
                }
            }
        });

        // The first takes a map, and to the others a null means "clear this field".
        assertThat(nonStrict).containsExactly("actions_run_trigger", "issue_write", "projects_write");
    }

    /** A value with only what the schema requires. */
    private static JsonNode least(JsonNode schema) {
        if (schema.has("enum")) {
            return schema.get("enum").get(0);
        }
        return switch (schema.path("type").asString("")) {
            case "object" -> {
                ObjectNode object = JSON.createObjectNode();
                schema.path("required")
                        .forEach(key -> object.set(
                                key.asString(), least(schema.get("properties").get(key.asString()))));
                yield object;
            }
            case "array" -> JSON.createArrayNode().add(least(schema.get("items")));
            case "number", "integer" -> JSON.readTree("1");
            case "boolean" -> JSON.readTree("true");
            default -> JSON.readTree("\"text\"");
        };
    }

    private static ToolDefinition define(JsonNode tool, String schemaKey) {
        return ToolDefinition.builder(tool.get("name").asString().replace('.', '_'))
                .description(tool.get("description").asString())
                .parameters(tool.get(schemaKey).toString())
                .handler((arguments, context) -> arguments.toString())
                .build();
    }

    private static List<JsonNode> lines(String file) throws IOException {
        return Files.readAllLines(Path.of(System.getenv("SHARED_DIR"), "data", file)).stream()
                .map(JSON::readTree)
                .toList();
    }
}
