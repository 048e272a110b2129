package dev.agenttools.benchmarks.journal;

import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.springframework.boot.logging.LogLevel;

/** A JVM that refunds each order whose number it reads, and prints the number with what became of the call. */
final class Node {

    static final String READY = "ready";
    static final int THREADS = 8;

    private Node() {}

    /** Takes the schema's name. It ends with its input, and so with the JVM that started it. */
    public static void main(String[] args) throws IOException {
        Postgres.quietLogs(LogLevel.OFF);
        ToolRegistry tools = new Postgres(args[0]).application(true).getBean(ToolRegistry.class);
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        System.out.println(READY);
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
                .lines()
                .mapToLong(Long::parseLong)
                .forEach(order -> threads.execute(() -> {
                    ToolResult result = tools.call("refund", Refunds.arguments(order), Refunds.customerOf(order));
                    System.out.println(order + " " + describe(order, result));
                }));
        System.exit(0);
    }

    private static String describe(long order, ToolResult result) {
        if (result.isError()) {
            return result.content().contains("\"effect\"") ? "in_doubt" : result.outcome();
        }
        boolean hasResult = result.content().endsWith("Refunded order " + order);
        return !result.replayed() ? "ran" : hasResult ? "replayed" : "replayed_without_result";
    }
}
