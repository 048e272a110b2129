package dev.agenttools.benchmarks.scenarios;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import dev.agenttools.benchmarks.support.Application;
import dev.agenttools.benchmarks.support.Expect;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.context.ConfigurableApplicationContext;

/** Many calls at once. A wrong result fails the run; the times are only printed. */
public final class Scenarios {

    private static final int CALLS = 10_000;
    private static final ToolExecutionContext NOBODY = ToolExecutionContext.empty();

    private Scenarios() {}

    /** Takes the scenario's name. Each wants a JVM of its own, so that its first round is cold. */
    public static void main(String[] args) {
        Application application = Application.withTools().metrics().beans(BackEnd.class);
        String raised = "agent.tools.max-concurrent=" + CALLS;
        switch (args[0]) {
            case "batch" -> run(application, (tools, backEnd) -> batch(tools));
            case "futures" -> run(application.properties(raised), (tools, backEnd) -> inFlight(tools, "later"));
            case "virtual" -> {
                if (Runtime.version().feature() < 21) {
                    System.out.println("Virtual threads need Java 21 or later");
                    return;
                }
                application.properties(raised, "spring.threads.virtual.enabled=true");
                run(application, (tools, backEnd) -> inFlight(tools, "sleep"));
            }
            case "stuck" -> run(application, Scenarios::stuck);
            default -> throw new IllegalArgumentException("There is no scenario '" + args[0] + "'");
        }
    }

    private static void run(Application application, BiConsumer<ToolRegistry, BackEnd> scenario) {
        try (ConfigurableApplicationContext context = application.start()) {
            scenario.accept(context.getBean(ToolRegistry.class), context.getBean(BackEnd.class));
        }
    }

    private static void batch(ToolRegistry tools) {
        List<ToolCall> calls = Collections.nCopies(64, new ToolCall("", "sleep", "{\"millis\":100}"));
        System.out.println("64 read-only calls of 100 ms in a batch, ms per round: "
                + rounds(8, () -> tools.callAll(calls, NOBODY)));
    }

    private static void inFlight(ToolRegistry tools, String tool) {
        ToolCall call = new ToolCall("", tool, "{\"millis\":1000}");
        List<Long> rounds = rounds(
                3,
                () -> startAll(tools, call).stream()
                        .map(CompletableFuture::join)
                        .toList());
        System.out.printf(
                "%,d calls of '%s' for 1 s in a %d MB heap, ms per round: %s; at most %d platform threads%n",
                CALLS,
                tool,
                Runtime.getRuntime().maxMemory() >> 20,
                rounds,
                ManagementFactory.getThreadMXBean().getPeakThreadCount());
    }

    /** The calls come ten to a millisecond, and a healthy tool is called between them. */
    private static void stuck(ToolRegistry tools, BackEnd backEnd) {
        List<Long> before = Stream.generate(() -> healthy(tools))
                .skip(20_000)
                .limit(2_000)
                .sorted()
                .toList();
        int threadsBefore = ManagementFactory.getThreadMXBean().getThreadCount();
        List<CompletableFuture<Long>> waits = new ArrayList<>();
        List<Long> during = new ArrayList<>();
        while (waits.size() < CALLS || !waits.get(CALLS - 1).isDone()) {
            for (int i = 0; i < 10 && waits.size() < CALLS; i++) {
                long start = System.nanoTime();
                waits.add(
                        tools.callAsync(new ToolCall("", "stuck", "{}"), NOBODY).thenApply(result -> {
                            Expect.contains(result.content(), "timeout_error");
                            return (System.nanoTime() - start) / 1_000_000;
                        }));
            }
            during.add(healthy(tools));
            LockSupport.parkNanos(1_000_000);
        }
        List<Long> waited = waits.stream().map(CompletableFuture::join).sorted().toList();
        Collections.sort(during);
        System.out.printf(
                "%,d calls of a stuck tool with a timeout of 1,000 ms: answered after %s ms%n"
                        + "  %d threads are stuck in it; the JVM had %d before and at most %d%n"
                        + "  a healthy tool took %s us before and %s us meanwhile%n",
                CALLS,
                spread(waited),
                backEnd.silence().getNumberOfDependents(),
                threadsBefore,
                ManagementFactory.getThreadMXBean().getPeakThreadCount(),
                spread(before),
                spread(during));
        Expect.that(backEnd.silence().getNumberOfDependents() == 200, "just max-concurrent threads are stuck");
        backEnd.silence().complete("");
    }

    private static long healthy(ToolRegistry tools) {
        ToolResult result = tools.call("sleep", "{\"millis\":0}");
        Expect.contains(result.content(), "done");
        return result.duration().toNanos() / 1_000;
    }

    private static List<CompletableFuture<ToolResult>> startAll(ToolRegistry tools, ToolCall call) {
        return Stream.generate(() -> tools.callAsync(call, NOBODY)).limit(CALLS).toList();
    }

    private static List<Long> rounds(int count, Supplier<List<ToolResult>> round) {
        List<Long> millis = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            long start = System.nanoTime();
            List<ToolResult> results = round.get();
            millis.add((System.nanoTime() - start) / 1_000_000);
            results.forEach(result -> Expect.contains(result.content(), "done"));
        }
        return millis;
    }

    private static String spread(List<Long> sorted) {
        int last = sorted.size() - 1;
        return "(median %d, 99%% %d, most %d)"
                .formatted(sorted.get(last / 2), sorted.get(last * 99 / 100), sorted.get(last));
    }
}
