package dev.agenttools.benchmarks.soak;

import dev.agenttools.ToolRegistry;
import dev.agenttools.benchmarks.support.Application;
import dev.agenttools.benchmarks.support.Expect;
import dev.agenttools.internal.registry.ToolCatalog;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.springframework.context.ConfigurableApplicationContext;

/** Random timeouts, failures, cancellations and registrations, for minutes. It fails if any promise is broken. */
public final class Soak {

    private static final int CALLERS = 24;
    private static final int SAMPLES = 20;

    private Soak() {}

    /** Takes the number of seconds, by default 600, and a seed. */
    public static void main(String[] args) throws InterruptedException {
        Duration length = Duration.ofSeconds(args.length > 0 ? Long.parseLong(args[0]) : 600);
        long seed = args.length > 1 ? Long.parseLong(args[1]) : 1;
        ScheduledExecutorService interrupter = Executors.newSingleThreadScheduledExecutor();
        try (ConfigurableApplicationContext context = start()) {
            Ledger ledger = context.getBean(Ledger.class);
            long until = System.nanoTime() + length.toNanos();
            List<Caller> callers = IntStream.range(0, CALLERS)
                    .mapToObj(i -> new Caller(context, interrupter, seed * CALLERS + i, until))
                    .toList();
            callers.forEach(Thread::start);
            Thread witness = new Thread(new Witness(
                    context.getBean(ToolRegistry.class),
                    ledger,
                    () -> callers.get(0).isAlive()));
            witness.start();
            watch(length, ledger);
            witness.join(10 * Errand.PATIENCE.toMillis());
            ledger.check(!witness.isAlive(), "every caller returns", Arrays.toString(witness.getStackTrace()));
            for (Caller caller : callers) {
                caller.join(10 * Errand.PATIENCE.toMillis());
                ledger.check(!caller.isAlive(), "every caller returns", Arrays.toString(caller.getStackTrace()));
            }
            Thread.sleep(1_000);
            ledger.check(ledger.unreported() == 0, "every call is reported", ledger.unreported());
            for (var tool : context.getBean(ToolCatalog.class).all()) {
                var attempts = tool.capacity();
                List<Integer> left = List.of(attempts.running(), attempts.waiting(), attempts.abandoned());
                ledger.check(
                        left.equals(List.of(0, 0, 0)), "every slot is given back", List.of(tool.definition(), left));
            }
            System.out.println("Seed " + seed + ", outcomes " + ledger.outcomes());
            Expect.that(ledger.outcomes().containsKey("success"), "some calls succeed");
            Expect.that(ledger.faults().isEmpty(), "no promise is broken, but these were: " + ledger.faults());
        } finally {
            interrupter.shutdown();
        }
    }

    private static ConfigurableApplicationContext start() {
        return Application.withTools()
                .metrics()
                .beans(Ledger.class, SoakTools.class)
                .properties(
                        "logging.level.dev.agenttools=off",
                        "agent.tools.timeout=" + SoakTools.TIMEOUT_MILLIS + "ms",
                        "agent.tools.retry.initial-delay=2ms",
                        "agent.tools.cache.max-size=2MB",
                        "agent.tools.overrides.cached.rate-limit=100000/1s",
                        "agent.tools.overrides.inline.timeout-mode=interrupt",
                        "agent.tools.overrides.inlineNarrow.timeout-mode=interrupt",
                        "agent.tools.overrides.inlineNarrow.max-concurrent=2",
                        "agent.tools.overrides.narrow.max-concurrent=2")
                .start();
    }

    /** Samples the live heap and the threads, and compares the last quarter of the run with the second. */
    private static void watch(Duration length, Ledger ledger) throws InterruptedException {
        long[] heap = new long[SAMPLES];
        long[] threads = new long[SAMPLES];
        for (int i = 0; i < SAMPLES; i++) {
            Thread.sleep(length.toMillis() / SAMPLES);
            ManagementFactory.getMemoryMXBean().gc();
            heap[i] = ManagementFactory.getMemoryPoolMXBeans().stream()
                    .map(pool -> pool.getCollectionUsage())
                    .filter(Objects::nonNull)
                    .mapToLong(usage -> usage.getUsed() / 1024)
                    .sum();
            threads[i] = ManagementFactory.getThreadMXBean().getThreadCount();
            long calls = ledger.outcomes().values().stream()
                    .mapToLong(LongAdder::sum)
                    .sum();
            System.out.printf("%,12d calls %,8d KB live %5d threads%n", calls, heap[i], threads[i]);
        }
        // A shorter run is still loading classes and filling caches.
        if (length.toSeconds() >= 120) {
            ledger.check(growth(heap) < 1.1, "the heap is flat", Arrays.toString(heap));
            ledger.check(growth(threads) < 1.25, "the threads are flat", Arrays.toString(threads));
        }
    }

    private static double growth(long[] samples) {
        int quarter = samples.length / 4;
        return (double) Arrays.stream(samples, 3 * quarter, 4 * quarter).sum()
                / Arrays.stream(samples, quarter, 2 * quarter).sum();
    }
}
