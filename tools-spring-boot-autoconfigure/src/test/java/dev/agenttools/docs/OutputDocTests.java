package dev.agenttools.docs;

import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.internal.output.Desk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputDocTests {

    @Test
    void streamedLogIsCutAsThePageShows(@TempDir Path directory) throws IOException {
        Path logFile = Files.writeString(directory.resolve("app.log"), Desk.numbered(10_000));

        runner().withBean(LogTools.class, () -> new LogTools(logFile))
                .withPropertyValues(
                        "agent.tools.overrides.readLog.output.max-lines=4",
                        "agent.tools.overrides.readLog.output.direction=tail")
                .run(context -> assertThat(content(tools(context).call("readLog", "{}")))
                        .isEqualTo("""
                        [Output truncated: 98863 of 98893 bytes omitted, 10000 lines in all.]
                        line 9998
                        line 9999
                        line 10000"""));
    }

    static class LogTools {

        private final Path logFile;

        LogTools(Path logFile) {
            this.logFile = logFile;
        }

        @AgentTool(description = "Read the application's log", readOnly = true)
        public Stream<String> readLog() throws IOException {
            return Files.lines(logFile);
        }
    }
}
