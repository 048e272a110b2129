package dev.agenttools.processor;

import static javax.tools.Diagnostic.Kind.ERROR;
import static javax.tools.Diagnostic.Kind.NOTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolRegistry;
import dev.agenttools.autoconfigure.AgentToolsAutoConfiguration;
import dev.agenttools.internal.support.DurationText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class MistakeTests {

    @TempDir
    Path directory;

    @Test
    void errorPointsAtTheMethodAndSaysWhatToDo() throws Exception {
        Compilation compiled = Compilation.of(directory, """
                class Tools {
                    @AgentTool public final void refund(String id, java.math.BigDecimal amount) {}
                }
                class Inheriting extends Tools {}""");

        assertThat(compiled.messages(ERROR))
                .containsExactly("Tools.refund(String, BigDecimal): The tool is a final method, so Spring cannot"
                        + " proxy it and no guard would run. Remove 'final' from the method.");
        assertThat(compiled.diagnostics().get(0).getLineNumber()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a private method     | class T { @AgentTool private void a() {} }
            a static method      | class T { @AgentTool public static void a() {} }
            in a final class     | final class T { @AgentTool public void a() {} }
            in a final class     | record T() { @AgentTool public void a() {} }
            'a.b' does not match | class T { @AgentTool(name = "a.b") public void a() {} }
            'a$' does not match  | class T { @AgentTool public void a$() {} }
            taken by T.a()       | class T { @AgentTool public void a() {} @AgentTool public void a(int b) {} }
            'a_b' is taken       | class T extends B { @AgentTool public void aB() {} } class B { @AgentTool public void a_b() {} }
            timeout 'soon'       | class T { @AgentTool(timeout = "soon") public void a() {} }
            cacheTtl '1 week'    | class T { @AgentTool(readOnly = true, cacheTtl = "1 week") public void a() {} }
            it has none          | @AgentTool class T { void a() {} }
            it has [a(), b()]    | @AgentTool class T { public void a() {} public void b() {} }
            Remove @Async        | class T { @org.springframework.scheduling.annotation.Async @AgentTool public void a() {} }
            Remove @Retryable    | @org.springframework.resilience.annotation.Retryable class T { @AgentTool public void a() {} }
            transaction is over  | @org.springframework.transaction.annotation.Transactional class T { @AgentTool public java.util.stream.Stream<T> a() { return null; } }
            named 'b'            | class T { @AgentTool public void a(@ToolArg(name = "b") int a, int b) {} }
            'ten' of 'b'         | class T { @AgentTool public void a(@ToolArg(defaultValue = "ten") int b) {} }
            """)
    void mistakeIsACompileErrorAndWouldHaveStoppedStartUp(String message, String source) throws Exception {
        assertThat(Compilation.of(directory, source).messages(ERROR))
                .singleElement()
                .asString()
                .contains(message);

        Compilation unchecked = Compilation.withoutProcessor(directory, source);
        runner(unchecked, "T")
                .run(context ->
                        assertThat(context).getFailure().hasStackTraceContaining(InvalidToolException.class.getName()));
    }

    @Test
    void whatSettingsOrProfilesCanMakeWorkCompilesAndStarts() throws Exception {
        Compilation compiled = Compilation.of(directory, """
                @Toolset(safe = true) class Overridden {
                    @AgentTool(maxAttempts = 3, cacheTtl = "1m", timeout = "none") public void look() {}
                }
                @org.springframework.context.annotation.Profile("other")
                class Twin { @AgentTool public void look() {} }
                interface Api { @AgentTool void viaInterface(); }
                final class Closed implements Api { public void viaInterface() {} }
                @AgentTool abstract class Base {}
                class Child extends Base { public void child() {} public static void helper() {} }
                @org.springframework.transaction.annotation.Transactional
                class Eager { @AgentTool List<String> eager(@ToolArg(defaultValue = " 10 ") int most) { return null; } }
                """);

        assertThat(compiled.messages(NOTE))
                .containsExactly("Overridden.look(): It asks for retries, but is neither read-only nor idempotent."
                        + " Start-up fails unless an override changes that.");
        runner(compiled, "Overridden", "Twin", "Closed", "Child", "Eager")
                .withPropertyValues(
                        "spring.aop.proxy-target-class=false",
                        "agent.tools.overrides.look.read-only=true",
                        "agent.tools.overrides.look.timeout=1s")
                .run(context ->
                        assertThat(context.getBean(ToolRegistry.class).tools()).hasSize(4));
    }

    @Test
    void unresolvedNamesAreLeftToTheCompiler() throws Exception {
        Compilation compiled = Compilation.of(directory, """
                class T extends Missing {
                    /** Text. */ @Unknown @AgentTool(name = Missing.NAME) public Gone a(Gone b) { return b; }
                }""");

        assertThat(compiled.messages(ERROR)).isNotEmpty().noneMatch(message -> message.startsWith("T.a"));
    }

    @Test
    void durationsAreRefusedExactlyWhenTheLibraryRefusesThem() throws Exception {
        List<String> parts = List.of(
                "1", "25", ".5", " ", "-", "e-2", "ns", "us", "ms", "millis", "S", "secs", "second", "m", "min",
                "minutes", "h", "hrs", "hour", "d", "days", "w", "none", "PT1", "P1", "1", "2", "3");
        Random random = new Random(3);
        StringBuilder source = new StringBuilder("class T {");
        List<String> refused = new ArrayList<>();
        for (int i = 0; i < 600; i++) {
            StringBuilder text = new StringBuilder(i % 4 == 0 ? "" : "2");
            random.ints(1 + random.nextInt(3), 0, parts.size()).forEach(part -> text.append(parts.get(part)));
            try {
                DurationText.parse(text.toString());
            } catch (IllegalArgumentException ex) {
                if (text.toString().isBlank()) {
                    continue;
                }
                refused.add("T.m" + i + "()");
            }
            source.append("@AgentTool(timeout = \"%s\") public void m%d() {}%n".formatted(text, i));
        }

        assertThat(refused).hasSizeBetween(100, 500);
        assertThat(Compilation.of(directory, source + "}").messages(ERROR))
                .map(message -> message.substring(0, message.indexOf(':')))
                .containsExactlyElementsOf(refused);
    }

    private static ApplicationContextRunner runner(Compilation compiled, String... beans) throws Exception {
        ApplicationContextRunner runner = new ApplicationContextRunner()
                .withClassLoader(compiled.loader())
                .withConfiguration(AutoConfigurations.of(AgentToolsAutoConfiguration.class));
        for (String bean : beans) {
            runner = runner.withUserConfiguration(compiled.type(bean));
        }
        return runner;
    }
}
