package dev.agenttools.mcp;

import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.TextContent;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.web.server.context.ServerPortInfoApplicationContextInitializer;
import org.springframework.boot.web.server.servlet.context.AnnotationConfigServletWebServerApplicationContext;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** Real applications at both ends of an MCP connection. */
public final class McpApps {

    static final String[] SERVER = StringUtils.concatenateStringArrays(
            only(".mcp.", ".tomcat.", ".webmvc.", ".http.converter.", ".jackson."),
            new String[] {"server.address=127.0.0.1", "server.port=0"});

    private McpApps() {}

    /** The library with Spring AI's MCP starters, in Tomcat on a free loopback port. */
    public static WebApplicationContextRunner server(Class<?>... beans) {
        return new WebApplicationContextRunner(AnnotationConfigServletWebServerApplicationContext::new)
                .withInitializer(new ServerPortInfoApplicationContextInitializer())
                .withPropertyValues(SERVER)
                .withUserConfiguration(Application.class)
                .withUserConfiguration(beans);
    }

    /** The library and the auto-configurations whose names contain one of these parts, without a web server. */
    static ApplicationContextRunner application(String... parts) {
        return new ApplicationContextRunner().withPropertyValues(only(parts)).withUserConfiguration(Application.class);
    }

    /** Listing auto-configurations for the runner would test their conditions before our defaults are set. */
    private static String[] only(String... parts) {
        String excluded = ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> !name.matches("dev.agenttools.*\\.(AgentTools|McpTools|JdbcStore)AutoConfiguration"))
                .filter(name -> Stream.of(parts).noneMatch(name::contains)
                        || name.matches(".*(actuate|metrics|Observation|Reactive).*"))
                .collect(Collectors.joining(","));
        return new String[] {"spring.autoconfigure.exclude=" + excluded, "agent.tools.retry.initial-delay=1ms"};
    }

    /** CI also runs the tests with the older SDK that Spring AI brings. */
    static boolean hasStatelessSdk() {
        return ClassUtils.isPresent("io.modelcontextprotocol.modern.McpSchema", null);
    }

    static List<String> revisions() {
        return hasStatelessSdk() ? List.of(Wire.SESSIONS, Wire.STATELESS) : List.of(Wire.SESSIONS);
    }

    public static String url(ApplicationContext server) {
        return "http://127.0.0.1:" + server.getEnvironment().getRequiredProperty("local.server.port");
    }

    /** The SDK's own client. */
    static McpClient.SyncSpec sdkClient(ApplicationContext server) {
        return McpClient.sync(
                HttpClientStreamableHttpTransport.builder(url(server)).build());
    }

    static String text(CallToolResult result) {
        return ((TextContent) result.content().get(0)).text();
    }

    @EnableAutoConfiguration
    static class Application {}
}
