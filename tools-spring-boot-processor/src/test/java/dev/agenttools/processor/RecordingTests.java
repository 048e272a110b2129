package dev.agenttools.processor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolRegistry;
import dev.agenttools.autoconfigure.AgentToolsAutoConfiguration;
import dev.agenttools.internal.schema.Javadocs;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class RecordingTests {

    private static final String FINDER = """
            interface Finder<K> {
                /** Finds one.
                 * @param key what to find
                 * @param most how many */
                String find(K key, int most);
            }""";
    private static final String ORDERS = """
            class Orders implements Finder<UUID> {
                /** {@inheritDoc} Only orders.
                 * @param limit up to ten */
                @AgentTool public String find(UUID id, int limit) { return ""; }
                /** An internal note. */
                public void other() {}
            }""";

    @TempDir
    Path directory;

    @Test
    void registryDescribesToolsWithTheirJavadocUnlessTheAnnotationHasText() throws Exception {
        Compilation compiled = Compilation.of(
                directory, """
                public class Tools {
                    /** Ships an order.
                     * @param to where it goes
                     * @param note loses */
                    @AgentTool public void ship(List<Address> to, @ToolArg(description = "Wins") String note) {}
                    /** Loses. */
                    @AgentTool(description = "Wins") public void track() {}
                }""", "/** @param zip the postal code */ public record Address(String zip) {}");

        new ApplicationContextRunner()
                .withClassLoader(compiled.loader())
                .withConfiguration(AutoConfigurations.of(AgentToolsAutoConfiguration.class))
                .withUserConfiguration(compiled.type("Tools"))
                .run(context -> {
                    List<ToolDefinition> tools =
                            context.getBean(ToolRegistry.class).tools();
                    assertThat(tools).map(ToolDefinition::description).containsExactly("Ships an order.", "Wins");
                    assertThat(tools.get(0).inputSchema())
                            .contains("where it goes", "the postal code", "Wins")
                            .doesNotContain("loses");
                });
    }

    @Test
    void overloadsAndNestedClassesKeepTheirOwnText() throws Exception {
        Compilation compiled = Compilation.of(directory, """
                class Outer {
                    static class Tools {
                        /** By ids. */
                        @AgentTool(name = "a") public void find(@org.jspecify.annotations.Nullable Long[][] a, int... b) {}
                        /** By entry. */
                        @AgentTool(name = "b") public <N extends Number> void find(Map.Entry<String, N> a, N b) {}
                        /** @param größe in cm */
                        record Box(int größe, int undocumented) {}
                    }
                }""");
        Class<?> tools = compiled.type("Outer$Tools");

        assertThat(Javadocs.of(tools.getMethod("find", Long[][].class, int[].class)))
                .hasValue("By ids.");
        assertThat(Javadocs.of(tools.getMethod("find", Map.Entry.class, Number.class)))
                .hasValue("By entry.");
        assertThat(Javadocs.ofComponent(compiled.type("Outer$Tools$Box"), "größe"))
                .hasValue("in cm");
        assertThat(Javadocs.ofComponent(compiled.type("Outer$Tools$Box"), "undocumented"))
                .isEmpty();
    }

    @Test
    void classLevelToolTakesItsMethodsTextOrElseItsOwn() throws Exception {
        Compilation compiled = Compilation.of(
                directory, """
                /** Greets. */
                @AgentTool(name = "greet") class Greeter implements java.util.function.Function<String, String> {
                    /** @param name whom */
                    public String apply(String name) { return name; }
                    public String toString() { return ""; }
                }""", "/** A bean. */ @AgentTool class Pinger { /** Pings. */ public void ping() {} }");

        assertThat(Javadocs.of(compiled.method("Greeter", "apply"))).hasValue("Greets.");
        assertThat(Javadocs.ofParameter(compiled.method("Greeter", "apply"), 0)).hasValue("whom");
        assertThat(Javadocs.of(compiled.method("Pinger", "ping"))).hasValue("Pings.");
    }

    @Test
    void commentOfABaseClassDoesNotDescribeItsSubclassesTools() throws Exception {
        Compilation compiled = Compilation.of(
                directory,
                "/** Plumbing. */ class Base { public void run() {} }",
                "@AgentTool class Job extends Base {}");

        assertThat(Javadocs.of(compiled.method("Base", "run"))).isEmpty();
    }

    @Test
    void textIsInheritedPartByPartAndOtherMethodsAreNotRecorded() throws Exception {
        Compilation compiled = Compilation.of(directory, FINDER, ORDERS);
        Method find = compiled.method("Orders", "find");

        assertThat(Javadocs.of(find)).hasValue("Finds one. Only orders.");
        assertThat(Javadocs.ofParameter(find, 0)).hasValue("what to find");
        assertThat(Javadocs.ofParameter(find, 1)).hasValue("up to ten");
        assertThat(Javadocs.of(compiled.method("Orders", "other"))).isEmpty();
    }

    @Test
    void toolThatIsMarkedElsewhereIsRecorded() throws Exception {
        Compilation.of(
                directory, "abstract class Base { /** General. */ @AgentTool public abstract void run(); }", """
                @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
                @AgentTool(readOnly = true) @interface Query {}""");
        Compilation compiled = Compilation.of(
                directory,
                "class Own extends Base { /** Special. */ public void run() {} /** Asks. */ @Query public void ask() {} }",
                "class Silent extends Base { public void run() {} }");

        assertThat(Javadocs.of(compiled.method("Own", "run"))).hasValue("Special.");
        assertThat(Javadocs.of(compiled.method("Own", "ask"))).hasValue("Asks.");
        assertThat(Javadocs.of(compiled.method("Silent", "run"))).hasValue("General.");
    }

    @Test
    void incrementalBuildKeepsWhatItDidNotCompileAndRefreshesWhatItDid() throws Exception {
        Compilation.of(directory, FINDER, ORDERS);

        assertThat(Javadocs.of(Compilation.of(directory, ORDERS).method("Orders", "find")))
                .hasValue("Finds one. Only orders.");
        assertThat(Javadocs.of(
                        Compilation.of(directory, FINDER.replace("one", "all")).method("Orders", "find")))
                .hasValue("Finds all. Only orders.");
        assertThat(Javadocs.of(Compilation.of(directory, "interface Finder<K> { String find(K key, int most); }")
                        .method("Orders", "find")))
                .hasValue("Only orders.");
    }

    @Test
    void resourceIsReproducibleAndOneOfAnotherVersionIsIgnored() throws Exception {
        Compilation compiled = Compilation.of(directory, FINDER, ORDERS);
        Path resource = compiled.classes().resolve("META-INF/agent-tools/shop.Orders.properties");

        assertThat(resource).hasContent("""
                version=1
                find(java.util.UUID,int)={@inheritDoc} Only orders.
                find(java.util.UUID,int)\\#1=up to ten
                """);
        Files.writeString(resource, Files.readString(resource).replace("version=1", "version=2"));
        assertThat(Javadocs.of(compiled.method("Orders", "find"))).hasValue("Finds one.");
    }
}
