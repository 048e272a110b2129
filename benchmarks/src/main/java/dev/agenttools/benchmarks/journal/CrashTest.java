package dev.agenttools.benchmarks.journal;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.logging.LogLevel;
import org.springframework.util.Assert;

/**
 * Delivers each of many refunds three times to two JVMs, and each delivery again until it succeeds. Meanwhile the JVMs
 * are killed in mid-work and PostgreSQL crashes. In the end every refund must have been made exactly once.
 */
public final class CrashTest {

    /** Two deliveries race, and a third comes this many orders later. */
    private static final int LAG = 500;

    private final Postgres database = new Postgres("crash").create();
    private final BlockingQueue<Long> deliveries = new LinkedBlockingQueue<>();
    private final Semaphore succeeded = new Semaphore(0);
    private final Map<String, Long> answers = new ConcurrentSkipListMap<>();
    private final Map<Long, Integer> runs = new ConcurrentHashMap<>();
    private final AtomicInteger cutOff = new AtomicInteger();

    private CrashTest() {}

    /** Takes the numbers of refunds, of kills and of the database's crashes. */
    public static void main(String[] args) throws Exception {
        int[] sizes = args.length == 0
                ? new int[] {100_000, 100, 5}
                : Stream.of(args).mapToInt(Integer::parseInt).toArray();
        Postgres.quietLogs(LogLevel.WARN);
        new CrashTest().run(sizes[0], sizes[1], sizes[2]);
    }

    private void run(int orders, int kills, int crashes) throws Exception {
        List<Long> all = LongStream.range(0, orders + LAG)
                .flatMap(n -> LongStream.of(n, n, n - LAG))
                .filter(n -> n >= 0 && n < orders)
                .boxed()
                .toList();
        Instance[] instances = {new Instance(), new Instance()};
        for (int round = 0; round < kills; round++) {
            instances[0].awaitReady();
            instances[1].awaitReady();
            List<Long> share = all.subList(
                    (int) ((long) all.size() * round / kills), (int) ((long) all.size() * (round + 1) / kills));
            deliveries.addAll(share);
            int beforeKill = ThreadLocalRandom.current().nextInt(share.size() / 2, share.size() * 9 / 10);
            awaitSuccesses(beforeKill / 2);
            if (round * crashes / kills != (round + 1) * crashes / kills) {
                Postgres.crash();
            }
            awaitSuccesses(beforeKill - beforeKill / 2);
            int victim = ThreadLocalRandom.current().nextInt(2);
            instances[victim].kill();
            if (round < kills - 1) {
                instances[victim] = new Instance();
            }
            awaitSuccesses(share.size() - beforeKill);
            if (round % 10 == 0) {
                System.out.printf("Kill %d: %s%n", round + 1, answers);
            }
        }
        System.out.printf(
                "%d refunds, %d kills that cut off %d calls, %d crashes of PostgreSQL%nAnswers: %s%n",
                orders, kills, cutOff.get(), crashes, answers);
        check("refunds that were lost", orders - database.number("SELECT COUNT(DISTINCT order_id) FROM refund"));
        check("refunds that were repeated", database.number("SELECT COUNT(*) - COUNT(DISTINCT order_id) FROM refund"));
        check("difference in the balances", database.number("SELECT SUM(balance) FROM account") - orders);
        check(
                "refunds that two calls claimed to have made",
                runs.values().stream().filter(count -> count > 1).count());
        check(
                "refunds without their entry",
                orders - database.number("SELECT COUNT(*) FROM agent_tools_journal WHERE effect = 'DONE'"));
        check(
                "entries to resolve",
                database.number("SELECT COUNT(*) FROM agent_tools_journal WHERE state <> 'CLOSED'"));
        check(
                "answers of outcome_unknown or conflict",
                answers.getOrDefault("outcome_unknown", 0L) + answers.getOrDefault("conflict", 0L));
    }

    private void awaitSuccesses(int count) throws InterruptedException {
        Assert.state(
                succeeded.tryAcquire(count, 2, TimeUnit.MINUTES), () -> "The calls do not get through: " + answers);
    }

    private static void check(String what, long count) {
        System.out.printf("%8d %s%n", count, what);
        Assert.state(count == 0, what);
    }

    /** A {@link Node}, and the thread that keeps it busy. */
    private final class Instance {

        private final CountDownLatch ready = new CountDownLatch(1);
        private final List<Long> open = new ArrayList<>();
        private final Process process;

        Instance() throws IOException {
            String java =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();
            process = new ProcessBuilder(
                            java,
                            "-Xmx128m",
                            "-XX:+UseSerialGC",
                            "-XX:TieredStopAtLevel=1",
                            "-cp",
                            System.getProperty("java.class.path"),
                            Node.class.getName(),
                            database.schema())
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            Thread feeder = new Thread(this::feed);
            feeder.setDaemon(true);
            feeder.start();
        }

        void awaitReady() throws InterruptedException {
            Assert.state(ready.await(2, TimeUnit.MINUTES), "A JVM does not start");
        }

        void kill() throws InterruptedException {
            Assert.state(
                    process.toHandle().destroyForcibly() && process.waitFor() == 137,
                    "A JVM has ended, but not by SIGKILL");
        }

        private void feed() {
            try (BufferedReader in = process.inputReader(StandardCharsets.UTF_8);
                    PrintWriter out = new PrintWriter(process.outputWriter(StandardCharsets.UTF_8), true)) {
                Assert.state(Node.READY.equals(in.readLine()), "A JVM has failed to start");
                ready.countDown();
                while (process.isAlive() || in.ready()) {
                    Long order = open.size() >= Node.THREADS
                            ? null
                            : deliveries.poll(open.isEmpty() ? 20 : 0, TimeUnit.MILLISECONDS);
                    if (order != null) {
                        open.add(order);
                        out.println(order);
                    } else if (!open.isEmpty() && !take(in.readLine())) {
                        break;
                    }
                }
            } catch (IOException | InterruptedException ex) {
                // The JVM is gone.
            } finally {
                cutOff.addAndGet(open.size());
                deliveries.addAll(open);
            }
        }

        private boolean take(@Nullable String line) {
            if (line == null) {
                return false;
            }
            Long order = Long.valueOf(line.substring(0, line.indexOf(' ')));
            String answer = line.substring(line.indexOf(' ') + 1);
            open.remove(order);
            answers.merge(answer, 1L, Long::sum);
            if (answer.equals("ran")) {
                runs.merge(order, 1, Integer::sum);
            }
            if (answer.equals("ran") || answer.startsWith("replayed")) {
                succeeded.release();
            } else {
                deliveries.add(order);
            }
            return true;
        }
    }
}
