package dev.agenttools.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;

/** Runs the official conformance suite, which {@code .ci/checks/31-mcp-conformance.sh} installs, against our server. */
class ConformanceIT {

    private final WebApplicationContextRunner server =
            McpApps.server(ConformanceTools.class).withPropertyValues("agent.tools.mcp.expose=conformance");

    @OnEachRevision
    void everyScenarioThatAppliesPasses(String revision) {
        String notApplicable = "../.ci/checks/mcp/not-applicable-" + revision + ".yml";
        server.run(context ->
                conform(McpApps.url(context), revision, "--suite", "all", "--expected-failures", notApplicable));
    }

    @Test
    void twoInstancesBehindARoundRobinProxyPass() {
        server.run(one -> server.run(two -> {
            try (Proxy proxy = new Proxy(one, two)) {
                for (String scenario : List.of("tools-list", "tools-call-mixed-content", "tools-call-with-progress")) {
                    conform(proxy.url(), Wire.STATELESS, "--scenario", scenario);
                }
            }
        }));
    }

    private static void conform(String url, String revision, String... options) throws Exception {
        Stream<String> command =
                Stream.of(System.getenv("CONFORMANCE"), "server", "--url", url + "/mcp", "--spec-version", revision);
        Process suite = new ProcessBuilder(
                        Stream.concat(command, Stream.of(options)).toList())
                .redirectErrorStream(true)
                .start();
        String report = new String(suite.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        System.out.println(report);
        assertThat(suite.waitFor()).as("The suite's exit code").isZero();
    }
}
