package dev.agenttools.mcp;

import static dev.agenttools.ToolErrorCode.EXECUTION_ERROR;
import static dev.agenttools.ToolErrorCode.INVALID_ARGUMENTS;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolRegistry;
import dev.agenttools.internal.mcp.McpJson;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs against the reference server, which {@code .ci/checks/30-mcp.sh} installs. */
class FilesystemServerIT {

    @Test
    void referenceServerIsImportedAndCalled(@TempDir Path temporary) throws Exception {
        String script = Objects.requireNonNull(System.getenv("FILESYSTEM_SERVER"), "FILESYSTEM_SERVER is not set");
        Path root = temporary.toRealPath();
        Path big = Files.writeString(root.resolve("big.log"), "first\n" + "a line of the log..\n".repeat(250_000));
        String note = root.resolve("note.txt").toString();
        McpApps.application(".mcp.client.")
                .withPropertyValues(
                        "spring.ai.mcp.client.stdio.connections.files.command=node",
                        "spring.ai.mcp.client.stdio.connections.files.args=" + script + "," + root,
                        "agent.tools.mcp.client.servers.files.trust-hints=true",
                        "agent.tools.overrides.files_read_text_file.output.limit=1000B")
                .run(context -> {
                    ToolRegistry tools = tools(context);
                    assertThat(tools.inToolset("files").tools()).hasSize(14);
                    assertThat(tools.find("files_read_text_file").orElseThrow().readOnly())
                            .isTrue();

                    content(tools.call("files_write_file", json(Map.of("path", note, "content", "Grüß dich\n😀"))));
                    assertThat(Files.readString(Path.of(note))).isEqualTo("Grüß dich\n😀");
                    assertThat(content(tools.call("files_read_text_file", json(Map.of("path", note, "head", "1")))))
                            .isEqualTo("Grüß dich");
                    assertThat(content(tools.call("files_read_text_file", json(Map.of("path", big.toString())))))
                            .hasSizeLessThanOrEqualTo(1000)
                            .startsWith("first\n")
                            .contains("Output truncated");
                    assertThat(failure(tools.call("files_read_text_file", "{}"), INVALID_ARGUMENTS))
                            .contains("path");
                    assertThat(failure(
                                    tools.call("files_read_text_file", json(Map.of("path", note + ".missing"))),
                                    EXECUTION_ERROR))
                            .contains("ENOENT");
                });
    }

    private static String json(Map<String, String> arguments) {
        return McpJson.MAPPER.writeValueAsString(arguments);
    }
}
