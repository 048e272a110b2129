package dev.agenttools.benchmarks.soak;

import dev.agenttools.ToolCallEvent;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.springframework.context.ApplicationListener;
import org.springframework.context.PayloadApplicationEvent;

/** Counts what happens to each call, and collects every broken promise. It forgets a call once that is settled. */
public class Ledger implements ApplicationListener<PayloadApplicationEvent<ToolCallEvent>> {

    private final Map<String, AtomicInteger> runs = new ConcurrentHashMap<>();
    private final Set<String> unreported = ConcurrentHashMap.newKeySet();
    private final Map<String, LongAdder> outcomes = new ConcurrentHashMap<>();
    private final Map<String, LongAdder> faults = new ConcurrentHashMap<>();

    void open(Job job) {
        runs.put(job.label(), new AtomicInteger());
    }

    /** Notes that exactly one event must come with this call id. */
    void expectEvent(String callId) {
        unreported.add(callId);
    }

    /** Counts a run and returns its number. An attempt may get going only after its caller has left. */
    int run(Job job) {
        AtomicInteger count = runs.get(job.label());
        return count == null ? 1 : count.incrementAndGet();
    }

    /** Forgets a call and returns how often its tool ran. */
    int settle(Job job) {
        return Objects.requireNonNull(runs.remove(job.label())).get();
    }

    @Override
    public void onApplicationEvent(PayloadApplicationEvent<ToolCallEvent> event) {
        ToolCallEvent call = event.getPayload();
        outcomes.computeIfAbsent(call.outcome(), outcome -> new LongAdder()).increment();
        check(call.callId().isEmpty() || unreported.remove(call.callId()), "a call is reported once", call);
    }

    void check(boolean kept, String promise, Object evidence) {
        if (!kept) {
            LongAdder count = faults.computeIfAbsent(promise, key -> new LongAdder());
            count.increment();
            if (count.sum() <= 5) {
                System.out.println("BROKEN: " + promise + ": " + evidence);
            }
        }
    }

    int unreported() {
        return unreported.size();
    }

    Map<String, LongAdder> outcomes() {
        return new TreeMap<>(outcomes);
    }

    Map<String, LongAdder> faults() {
        return new TreeMap<>(faults);
    }
}
