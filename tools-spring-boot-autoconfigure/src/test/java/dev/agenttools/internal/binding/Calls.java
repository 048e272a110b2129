package dev.agenttools.internal.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import dev.agenttools.autoconfigure.AgentToolsAutoConfiguration;
import java.util.function.Consumer;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A started application, and tables of calls to its tools. */
final class Calls implements AutoCloseable {

    static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();

    Calls(Class<?>... beans) {
        this(unused -> {}, beans);
    }

    Calls(Consumer<AnnotationConfigApplicationContext> setup, Class<?>... beans) {
        setup.accept(context);
        for (Class<?> bean : beans) {
            context.register(bean);
        }
        context.register(AgentToolsAutoConfiguration.class);
        context.refresh();
    }

    static Consumer<AnnotationConfigApplicationContext> settings(String... pairs) {
        return context -> TestPropertyValues.of(pairs).applyTo(context);
    }

    ToolRegistry registry() {
        return context.getBean(ToolRegistry.class);
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    /** Registers a tool that returns its bound arguments as text. */
    Calls typed(String name, Class<?> type) {
        registry()
                .register(ToolDefinition.builder(name)
                        .description("Echoes")
                        .handler(type, (arguments, context) -> arguments.toString())
                        .build());
        return this;
    }

    /** Registers a tool that returns the JSON that it gets. */
    Calls raw(String name, boolean readOnly, String schema) {
        registry()
                .register(ToolDefinition.builder(name)
                        .description("Echoes")
                        .readOnly(readOnly)
                        .parameters(schema)
                        .handler((arguments, context) -> arguments.toString())
                        .build());
        return this;
    }

    JsonNode schemaOf(String tool) {
        return JSON.readTree(registry().named(tool).tools().get(0).inputSchema());
    }

    void assertSchema(String tool, String expected) {
        assertThat(schemaOf(tool)).isEqualTo(JSON.readTree(expected));
    }

    /** The tool's value, or the message of its refusal after "refused: ". */
    String outcome(String tool, String arguments) {
        ToolResult result = registry().call(tool, arguments);
        return result.error()
                .map(error -> error.code() == ToolErrorCode.INVALID_ARGUMENTS && result.attempts() == 0
                        ? "refused: " + error.message()
                        : result.content())
                .orElseGet(() -> String.valueOf(result.value()));
    }

    /**
     * Checks each line {@code tool arguments => value}, or {@code tool arguments => refused: piece & piece}. A pilcrow
     * stands for a line break.
     */
    void check(String table) {
        assertSoftly(softly -> table.lines().forEach(line -> {
            String[] sides = line.replace('¶', '\n').split(" +=> ", 2);
            String[] call = (sides[0] + " ").split(" +", 2);
            String outcome = outcome(call[0], call[1].stripTrailing());
            if (sides[1].startsWith("refused: ")) {
                softly.assertThat(outcome)
                        .as(line)
                        .startsWith("refused: ")
                        .contains(sides[1].substring("refused: ".length()).split(" & "))
                        .doesNotContain("java.", "Exception", "dev.agenttools");
            } else {
                softly.assertThat(outcome).as(line).isEqualTo(sides[1]);
            }
        }));
    }

    @Override
    public void close() {
        context.close();
    }
}
