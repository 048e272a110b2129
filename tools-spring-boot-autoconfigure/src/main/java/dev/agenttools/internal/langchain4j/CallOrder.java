package dev.agenttools.internal.langchain4j;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.agenttools.internal.engine.CallNumbers;
import dev.agenttools.internal.engine.InferredBatch;
import dev.langchain4j.invocation.InvocationContext;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Orders the calls that a service hands over one by one: a call that does not overlap has its turn alone. */
final class CallOrder {

    /** The key is the invocation's id, so that the executors of several toolboxes share one order. */
    private static final LoadingCache<UUID, CallOrder> BY_INVOCATION =
            Caffeine.newBuilder().weakKeys().build(id -> new CallOrder());

    private final InferredBatch batch = new InferredBatch(new CallNumbers());
    private CompletableFuture<?> lastChange = CompletableFuture.completedFuture(null);
    private CompletableFuture<?> allSoFar = lastChange;

    static CallOrder of(@Nullable InvocationContext invocation) {
        return invocation == null || invocation.invocationId() == null
                ? new CallOrder()
                : BY_INVOCATION.get(invocation.invocationId());
    }

    InferredBatch batch() {
        return batch;
    }

    /** Queues a call that will complete {@code done}, and returns what completes when it may start. */
    synchronized CompletableFuture<?> turnOf(boolean overlaps, CompletableFuture<?> done) {
        CompletableFuture<?> turn = overlaps ? lastChange : allSoFar;
        allSoFar = CompletableFuture.allOf(allSoFar, done.handle((value, failure) -> true));
        if (!overlaps) {
            lastChange = allSoFar;
        }
        return turn;
    }
}
