package dev.agenttools.benchmarks.soak;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContext;

/** A thread that makes random calls in random ways until the time is up, and judges what comes back. */
final class Caller extends Thread {

    private static final List<String> TOOLS = List.of(
            "read",
            "write",
            "inline",
            "narrow",
            "inlineNarrow",
            "cached",
            "streamed",
            "later",
            "nested",
            "registered0",
            "registered1");

    private final ToolRegistry registry;
    private final SoakTools bean;
    private final Ledger ledger;
    private final ScheduledExecutorService interrupter;
    private final Random random;
    private final long until;
    private volatile boolean expectsInterrupt;
    private String user = Job.NOBODY;
    private long calls;

    Caller(ApplicationContext context, ScheduledExecutorService interrupter, long seed, long until) {
        super("caller" + seed);
        this.registry = context.getBean(ToolRegistry.class);
        this.bean = context.getBean(SoakTools.class);
        this.ledger = context.getBean(Ledger.class);
        this.interrupter = interrupter;
        this.random = new Random(seed);
        this.until = until;
        setDaemon(true);
    }

    static boolean isCurrent() {
        return currentThread() instanceof Caller;
    }

    static boolean expectsInterrupt() {
        return currentThread() instanceof Caller caller && caller.expectsInterrupt;
    }

    @Override
    public void run() {
        while (System.nanoTime() - until < 0) {
            user = random.nextInt(3) == 0 ? Job.NOBODY : "user" + random.nextInt(1_000);
            Identity.assume(user);
            try {
                switch (random.nextInt(8)) {
                    case 0 -> batch(1 + random.nextInt(8));
                    case 1 -> asynchronous();
                    case 2 -> cancelled();
                    case 3 -> interruptedCall();
                    case 4 -> direct();
                    case 5 -> reregister();
                    default -> batch(1);
                }
            } catch (Exception ex) {
                ledger.check(false, "a call does not throw", ex);
            }
            ledger.check(!Thread.interrupted(), "a caller is left without an interrupt", getName());
            ledger.check(Identity.is(user), "a caller keeps its identity", getName());
        }
    }

    private void batch(int size) {
        List<Errand> errands = Stream.generate(this::errand).limit(size).toList();
        // The twin has the same arguments, so that it shares the cached tool's run or gets its result.
        List<ToolCall> batch =
                new ArrayList<>(errands.stream().map(Errand::call).toList());
        errands.stream()
                .filter(errand -> errand.tool().equals("cached"))
                .forEach(errand ->
                        batch.add(new ToolCall("", errand.tool(), errand.job().arguments())));
        List<ToolResult> results = registry.callAll(batch, ToolExecutionContext.empty());
        ledger.check(results.size() == batch.size(), "a batch has one result per call", errands);
        boolean behindLateWrite = false;
        for (int i = 0; i < size; i++) {
            Errand errand = errands.get(i);
            ToolResult result = results.get(i);
            boolean writes = registry.find(errand.tool())
                    .filter(tool -> !tool.readOnly())
                    .isPresent();
            new Errand(errand.tool(), errand.job(), writes && behindLateWrite).judge(result, false, ledger);
            behindLateWrite |= writes
                    && result.error()
                            .filter(error -> error.code() == ToolErrorCode.TIMEOUT_ERROR)
                            .isPresent();
            settle(errand);
        }
    }

    private void asynchronous() throws Exception {
        Errand errand = errand();
        CompletableFuture<ToolResult> result = registry.callAsync(errand.call(), ToolExecutionContext.empty());
        errand.judge(result.get(Errand.PATIENCE.toSeconds(), TimeUnit.SECONDS), false, ledger);
        settle(errand);
    }

    private void cancelled() throws InterruptedException {
        Errand errand = errand();
        CompletableFuture<ToolResult> result = registry.callAsync(errand.call(), ToolExecutionContext.empty());
        TimeUnit.MILLISECONDS.sleep(pause());
        if (!result.cancel(true)) {
            errand.judge(result.join(), false, ledger);
        }
        settle(errand);
    }

    private void interruptedCall() {
        Errand errand = errand();
        CompletableFuture<String> sent = new CompletableFuture<>();
        expectsInterrupt = true;
        interrupter.schedule(
                () -> {
                    interrupt();
                    sent.complete("");
                },
                pause(),
                TimeUnit.MILLISECONDS);
        ToolResult result = registry.callAll(List.of(errand.call()), ToolExecutionContext.empty())
                .get(0);
        sent.join();
        // On its caller's thread, an attempt that times out cannot tell its own interrupt from another.
        boolean merged = errand.tool().startsWith("inline") && result.duration().toMillis() >= SoakTools.TIMEOUT_MILLIS;
        ledger.check(Thread.interrupted() || merged, "a caller's interrupt stays set", errand);
        expectsInterrupt = false;
        errand.judge(result, true, ledger);
        settle(errand);
    }

    private void direct() throws InterruptedException {
        Errand errand = errand(random.nextBoolean() ? "write" : "inline");
        long start = System.nanoTime();
        ToolError error = null;
        String content;
        try {
            ToolExecutionContext none = ToolExecutionContext.empty();
            content = (errand.tool().equals("write") ? bean.write(errand.job(), none) : bean.inline(errand.job(), none))
                    .label();
        } catch (ToolException ex) {
            error = ex.error();
            content = error.message();
        }
        Duration took = Duration.ofNanos(System.nanoTime() - start);
        ledger.check(
                errand.isRight(error, content, took, false),
                "a direct call has the right outcome",
                List.of(errand, content));
        settle(errand);
    }

    private void reregister() {
        String name = "registered" + random.nextInt(2);
        synchronized (registry) {
            if (!registry.unregister(name) || random.nextBoolean()) {
                registry.register(ToolDefinition.builder(name)
                        .description("Comes and goes")
                        .readOnly(true)
                        .handler(Arguments.class, (arguments, context) -> bean.work(arguments.job(), context))
                        .build());
            }
        }
    }

    private Errand errand() {
        Errand errand = errand(TOOLS.get(random.nextInt(TOOLS.size())));
        ledger.expectEvent(errand.job().label());
        return errand;
    }

    private Errand errand(String tool) {
        Job job = Job.random(random, getName() + "." + tool + "." + calls++ + ".", user);
        ledger.open(job);
        return new Errand(tool, job, false);
    }

    private void settle(Errand errand) {
        int allowed = errand.mostRuns() * (errand.tool().equals("cached") ? 2 : 1);
        ledger.check(ledger.settle(errand.job()) <= allowed, "a tool runs no more often than it may", errand);
    }

    private int pause() {
        return random.nextBoolean() ? 0 : random.nextInt(2 * SoakTools.TIMEOUT_MILLIS);
    }

    record Arguments(Job job) {}
}
