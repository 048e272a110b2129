package dev.agenttools.format;

import static dev.agenttools.ToolErrorCode.INVALID_ARGUMENTS;
import static dev.agenttools.format.Providers.JSON;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.agenttools.AgentTool;
import dev.agenttools.ToolArg;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolResult;
import dev.agenttools.Toolbox;
import dev.agenttools.format.Providers.Definition;
import jakarta.validation.constraints.Size;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StrictRoundTripTests {

    record Line(String sku, @ToolArg(defaultValue = "1") int count, Optional<DayOfWeek> day) {}

    record Node(String name, @Nullable Node next) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Card.class, name = "card"),
        @JsonSubTypes.Type(value = Cash.class, name = "cash")
    })
    sealed interface Payment {}

    record Card(String last4) implements Payment {}

    record Cash(@Nullable String currency) implements Payment {}

    static class Shop {

        @AgentTool(description = "Orders")
        public String order(
                @Size(max = 3) String code,
                List<Line> lines,
                Payment payment,
                @Nullable LocalDate by,
                @ToolArg(defaultValue = "true") boolean wrap) {
            return code + lines + payment + by + wrap;
        }

        @AgentTool(description = "Pings")
        public String ping() {
            return "pong";
        }

        @AgentTool(description = "Walks")
        public String walk(Node start) {
            return start.toString();
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = ".*_STRICT")
    void strictShapedCallRunsWithDefaultsAndAMovedConstraintIsStillEnforced(ToolFormat format) {
        String meant = """
                {"code":"abc","lines":[{"sku":"s"}],"payment":{"kind":"cash"}}""";

        runner(Shop.class).run(context -> {
            Toolbox order = tools(context).named("order");
            assertThat(content(call(format, order, meant)))
                    .isEqualTo("abc[Line[sku=s, count=1, day=Optional.empty]]Cash[currency=null]nulltrue");
            assertThat(content(call(format, tools(context).named("ping"), "{}")))
                    .isEqualTo("pong");
            assertThat(format.definitions(order)).contains("(maxLength: 3)");
            assertThat(failure(call(format, order, meant.replace("abc", "abcd")), INVALID_ARGUMENTS))
                    .contains("code");
        });
    }

    @Test
    void recursiveValueEndsWithNull() {
        runner(Shop.class)
                .run(context -> assertThat(content(call(
                                ToolFormat.OPENAI_RESPONSES_STRICT,
                                tools(context).named("walk"),
                                "{\"start\":{\"name\":\"a\",\"next\":{\"name\":\"b\"}}}")))
                        .isEqualTo("Node[name=a, next=Node[name=b, next=null]]"));
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = ".*_STRICT")
    void rawSchemaToolGetsNoneOfTheNullsThatStrictModeAdds(ToolFormat format) {
        String schema = """
                {"type":"object","required":["items"],
                 "$defs":{"note":{"type":"object","properties":{"text":{"type":"string"},"size":{"enum":[1,2]}}}},
                 "properties":{"note":{"$ref":"#/$defs/note"},"tag":{"type":"string"},"items":{"type":"array","items":
                   {"oneOf":[{"type":"string"},
                             {"type":"object","required":["id"],"properties":{"id":{"type":"integer"},"why":{"type":"string"}}}]}}}}""";
        String meant = "{\"note\":{\"text\":\"t\"},\"items\":[\"a\",{\"id\":1}]}";

        runner().run(context -> {
            tools(context)
                    .register(ToolDefinition.builder("label")
                            .description("Labels")
                            .parameters(schema)
                            .handler((arguments, caller) -> arguments)
                            .build());
            assertThat(content(call(format, tools(context), meant))).isEqualTo(meant);
        });
    }

    private static ToolResult call(ToolFormat format, Toolbox toolbox, String meant) {
        Definition tool = Providers.definitions(format, toolbox).get(0);
        assertThat(tool.strict()).as(tool.toString()).isTrue();
        return StrictModel.call(format, toolbox, tool, JSON.readTree(meant));
    }
}
