package dev.agenttools.internal.engine;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The guards that are still ahead of a call, and the tool behind them. */
@FunctionalInterface
public interface Chain {

    /** Runs the rest of the way. It never throws: a failure is in the future. */
    CompletableFuture<@Nullable Object> proceed(Call call);

    /** Puts guards, the outermost first, around the end of the way. */
    static Chain of(List<Guard> guards, Chain end) {
        if (guards.isEmpty()) {
            return end;
        }
        Guard first = guards.get(0);
        Chain rest = of(guards.subList(1, guards.size()), end);
        return call -> {
            try {
                return first.intercept(call, rest);
            } catch (Throwable failure) {
                return CompletableFuture.<@Nullable Object>failedFuture(failure);
            }
        };
    }
}
