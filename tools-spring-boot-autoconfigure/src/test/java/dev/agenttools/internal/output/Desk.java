package dev.agenttools.internal.output;

import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import dev.agenttools.support.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowingConsumer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import tools.jackson.databind.json.JsonMapper;

/** A real registry with the tool {@code emit}, which returns whatever a test hands it. */
public final class Desk {

    /** A made-up GitHub token. */
    public static final String SECRET = "gh" + "p_" + "aB3dE5gH7jK9".repeat(3);

    private final ToolRegistry tools;
    private volatile Callable<Object> body;

    private Desk(ToolRegistry tools) {
        this.tools = tools;
        tools.register(ToolDefinition.builder("emit")
                .readOnly(true)
                .handler((arguments, context) -> body.call())
                .build());
    }

    /** A context with these settings under {@code agent.tools}. */
    public static ApplicationContextRunner settings(String... settings) {
        return Fixtures.runner()
                .withPropertyValues(
                        Arrays.stream(settings).map(s -> "agent.tools." + s).toArray(String[]::new));
    }

    public static ApplicationContextRunner artifactsIn(Path directory, String... settings) {
        return settings(settings)
                .withPropertyValues(
                        "agent.tools.artifacts.enabled=true", "agent.tools.artifacts.directory=" + directory);
    }

    public static void use(ApplicationContextRunner runner, ThrowingConsumer<Desk> test) {
        runner.run(context -> test.acceptThrows(new Desk(Fixtures.tools(context))));
    }

    /** The lines "line 1" to "line n", each with its line feed. */
    public static String numbered(int count) {
        return IntStream.rangeClosed(1, count).mapToObj(i -> "line " + i + "\n").collect(Collectors.joining());
    }

    public static List<Path> files(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.toList();
        }
    }

    /** A JSON object of alternating keys and values. */
    public static String json(Object... members) {
        Map<Object, Object> object = new LinkedHashMap<>();
        for (int i = 0; i < members.length; i += 2) {
            object.put(members[i], members[i + 1]);
        }
        return JsonMapper.shared().writeValueAsString(object);
    }

    public ToolRegistry tools() {
        return tools;
    }

    public ToolResult run(Callable<Object> body, ToolExecutionContext context) {
        this.body = body;
        return tools.call("emit", "{}", context);
    }

    public ToolResult emit(Object value) {
        return run(() -> value, Fixtures.NOBODY);
    }

    public String show(Object value) {
        return Fixtures.content(emit(value));
    }

    public String store(Object value) {
        return emit(value).artifactId().orElseThrow();
    }

    public ToolResult read(Object... arguments) {
        return tools.call("read_artifact", json(arguments));
    }

    public ToolResult query(Object... arguments) {
        return tools.call("query_artifact", json(arguments));
    }

    public ToolResult search(Object... arguments) {
        return tools.call("search_artifact", json(arguments));
    }
}
