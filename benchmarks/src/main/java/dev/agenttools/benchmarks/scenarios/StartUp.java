package dev.agenttools.benchmarks.scenarios;

import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolRegistry;
import dev.agenttools.benchmarks.support.Application;
import dev.agenttools.benchmarks.support.Expect;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.ai.support.ToolCallbacks;
import org.springframework.util.FileSystemUtils;

/** Starts applications with and without this starter in turn, each in a new JVM, and prints the median times. */
public final class StartUp {

    private StartUp() {}

    /** Takes the number of rounds, by default nine. */
    public static void main(String[] args) throws IOException, InterruptedException {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 9;
        Path classes = Files.createTempDirectory("agent-tools-beans");
        Map<Variant, List<Long>> times = new TreeMap<>();
        try {
            GeneratedBeans.compileInto(classes);
            for (int i = 0; i < rounds; i++) {
                for (Variant variant : Variant.values()) {
                    times.computeIfAbsent(variant, key -> new ArrayList<>()).add(launch(variant, classes));
                }
            }
        } finally {
            FileSystemUtils.deleteRecursively(classes);
        }
        times.forEach((variant, millis) -> {
            Collections.sort(millis);
            System.out.printf("%-22s median %5d ms of %s%n", variant, millis.get(millis.size() / 2), millis);
        });
    }

    private static long launch(Variant variant, Path classes) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        classes + File.pathSeparator + System.getProperty("java.class.path"),
                        Variant.class.getName(),
                        variant.name())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        Expect.that(process.waitFor() == 0, variant + " starts, but it said: " + output);
        return Long.parseLong(output.strip());
    }

    /** An application. The first of each kind is the base line. */
    public enum Variant {
        TOOLS_UNUSED,
        TOOLS_OURS,
        TOOLS_SPRING_AI,
        BEANS,
        BEANS_AND_STARTER,
        EMPTY,
        EMPTY_AND_STARTER;

        /** Starts one variant, and prints the milliseconds until its tools were listed. */
        public static void main(String[] args) {
            Variant variant = valueOf(args[0]);
            boolean hasTools = variant.name().startsWith("TOOLS");
            boolean ours = variant == TOOLS_OURS || variant.name().endsWith("STARTER");
            Class<?>[] beans = hasTools
                    ? GeneratedBeans.load("Tools", GeneratedBeans.TOOL_CLASSES)
                    : GeneratedBeans.load(
                            "Plain", variant.name().startsWith("EMPTY") ? 0 : GeneratedBeans.PLAIN_CLASSES);
            long start = System.nanoTime();
            try (var context = (ours ? Application.withTools() : Application.plain())
                    .beans(beans)
                    .start()) {
                int tools = 0;
                if (ours) {
                    tools = context.getBean(ToolRegistry.class).tools().stream()
                            .map(ToolDefinition::inputSchema)
                            .toList()
                            .size();
                } else if (variant == TOOLS_SPRING_AI) {
                    tools = ToolCallbacks.from(
                                    Arrays.stream(beans).map(context::getBean).toArray())
                            .length;
                }
                System.out.println((System.nanoTime() - start) / 1_000_000);
                int expected = hasTools && variant != TOOLS_UNUSED ? beans.length * GeneratedBeans.TOOLS_PER_CLASS : 0;
                Expect.that(tools == expected, "there are " + expected + " tools, not " + tools);
            }
        }
    }
}
