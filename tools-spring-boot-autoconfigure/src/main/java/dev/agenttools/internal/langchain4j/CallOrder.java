package dev.agenttools.internal.langchain4j;

import java.util.concurrent.CompletableFuture;

/** Orders the calls that a service hands over one by one: reads overlap, and any other call has its turn alone. */
final class CallOrder {

    private CompletableFuture<?> lastChange = CompletableFuture.completedFuture(null);
    private CompletableFuture<?> allSoFar = lastChange;

    /** Queues a call that will complete {@code done}, and returns what completes when it may start. */
    synchronized CompletableFuture<?> turnOf(boolean readOnly, CompletableFuture<?> done) {
        CompletableFuture<?> turn = readOnly ? lastChange : allSoFar;
        allSoFar = CompletableFuture.allOf(allSoFar, done.handle((value, failure) -> true));
        if (!readOnly) {
            lastChange = allSoFar;
        }
        return turn;
    }
}
