package dev.agenttools.internal.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.agenttools.AgentTool;
import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolArg;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.schema.ArgumentConvention;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.Size;
import java.io.InputStream;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.springframework.core.NestedExceptionUtils;

class SignatureTests {

    interface Finder<K> {
        @AgentTool(description = "Finds")
        String find(@ToolArg(name = "key") K id, @Size(max = 1) List<K> others, @Nullable String note);
    }

    abstract static class Base<K> implements Finder<K> {
        @AgentTool(description = "Counts")
        public String count(K[] ids, Optional<K> first, ToolExecutionContext context) {
            return ids[0].getClass().getSimpleName() + "/" + first + "/" + (context != null);
        }
    }

    static class DayFinder extends Base<LocalDate> {
        @Override
        public String find(LocalDate day, List<LocalDate> others, String note) {
            return day.getYear() + "/" + others + "/" + note;
        }

        @AgentTool(description = "Appends")
        public String append(
                @ToolArg(defaultValue = "[1]") List<Integer> numbers, @ToolArg(defaultValue = "") String tail) {
            numbers.add(2);
            return numbers + tail;
        }
    }

    @Test
    void genericsAndAnnotationsAreInherited() {
        try (Calls calls = new Calls(DayFinder.class)) {
            calls.check("""
                    find {"key":"5 Jan 2030","others":[]}  => 2030/[]/null
                    find {"key":"2030-01-05","others":["2030-01-05","2030-01-06"]} => refused: others: size
                    count {"ids":["2030-01-05"]}           => LocalDate/Optional.empty/true
                    count {"ids":["2030-01-05"],"context":{}} => refused: context: unknown key
                    """);
        }
    }

    @Test
    void defaultIsNeverSharedBetweenCalls() {
        try (Calls calls = new Calls(DayFinder.class)) {
            calls.check("""
                    append {}                              => [1, 2]
                    append {}                              => [1, 2]
                    append                                 => [1, 2]
                    append                                 => [1, 2]
                    """);
        }
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Hint {
        String value();
    }

    static class HintConvention implements ArgumentConvention {
        @Override
        public @Nullable Declaration describe(AnnotatedElement element) {
            Hint hint = element.getAnnotation(Hint.class);
            return hint == null ? null : new Declaration("", hint.value(), true, null);
        }

        @Override
        public boolean injects(Class<?> parameterType) {
            return parameterType == Thread.class;
        }
    }

    static class Hinted {
        @AgentTool(description = "Greets")
        public String greet(@Hint("Who") String name, Thread injected) {
            return "Hello " + name;
        }
    }

    @Test
    void conventionBeanDescribesAndHidesParameters() {
        try (Calls calls = new Calls(HintConvention.class, Hinted.class)) {
            calls.assertSchema("greet", """
                    {"type":"object","properties":{"name":{"type":"string","description":"Who"}},"additionalProperties":false}""");
            calls.check("greet {} => Hello null");
        }
    }

    static class BadDefault {
        @AgentTool(description = "Fails")
        public void page(@ToolArg(defaultValue = "2.5") int size) {}
    }

    static class DefaultOutOfBounds {
        @AgentTool(description = "Fails")
        public void page(@ToolArg(defaultValue = "0") @Min(1) int size) {}
    }

    static class SameKey {
        @AgentTool(description = "Fails")
        public void page(String id, @ToolArg(name = "id") String other) {}
    }

    static class BadKey {
        @AgentTool(description = "Fails")
        public void page(@ToolArg(name = "page size") int size) {}
    }

    record Upload(InputStream content) {}

    static class Unsupported {
        @AgentTool(description = "Fails")
        public void upload(Upload file) {}
    }

    record Smuggled(ToolExecutionContext context) {}

    static class NestedContext {
        @AgentTool(description = "Fails")
        public void run(Smuggled arguments) {}
    }

    static class Abstract {
        @AgentTool(description = "Fails")
        public void run(Finder<String> finder) {}
    }

    static class WrongConstraint {
        @AgentTool(description = "Fails")
        public void page(@Size(max = 5) int size) {}
    }

    record Loop(@ToolArg(defaultValue = "{}") Loop next) {}

    static class EndlessDefault {
        @AgentTool(description = "Fails")
        public void run(Loop loop) {}
    }

    @Test
    void mistakeStopsStartUpAndNamesItsPlace() {
        assertThat(mistakeIn(BadDefault.class))
                .isEqualTo("BadDefault.page(int): The default \"2.5\" is not valid (size: expected an integer; it must "
                        + "have no fraction). Write a scalar as plain text, and a list or an object as JSON.");
        assertThat(mistakeIn(DefaultOutOfBounds.class)).contains("size: its minimum is 1");
        assertThat(mistakeIn(SameKey.class)).contains("The key 'id' is used twice");
        assertThat(mistakeIn(BadKey.class)).contains("'page size' does not match");
        assertThat(mistakeIn(Unsupported.class)).contains("Parameter 'file': Upload.content: The type InputStream");
        assertThat(mistakeIn(NestedContext.class)).contains("ToolExecutionContext is supplied by the caller");
        assertThat(mistakeIn(Abstract.class)).contains("Finder is abstract");
        assertThat(mistakeIn(EndlessDefault.class)).contains("expands without end");
        assertThat(mistakeIn(WrongConstraint.class)).contains("Size", "Integer");
    }

    @Test
    void methodCompiledWithoutParameterNamesIsRefused() throws NoSuchMethodException {
        Method ofTheJdk = String.class.getMethod("repeat", int.class);
        try (Calls calls = new Calls()) {
            assertThat(catchThrowable(() -> calls.bean(ArgumentBinders.class)
                            .forMethod(ofTheJdk, String.class, new BindingRules("repeat", true, false))))
                    .isInstanceOf(InvalidToolException.class)
                    .hasMessageContaining("Compile with -parameters");
        }
    }

    private static String mistakeIn(Class<?> bean) {
        Throwable failure = catchThrowable(() -> new Calls(bean).close());
        assertThat(failure).as(bean.getSimpleName()).isNotNull();
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        assertThat(cause).isInstanceOf(InvalidToolException.class);
        return cause.getMessage();
    }
}
