package dev.agenttools.internal.method;

import dev.agenttools.internal.security.SpringSecurity;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Whether method security has refused a direct call. That is only known after the guards have returned, since
 * {@code @PostAuthorize} stands outside them, so the call's report waits for it.
 */
final class SecurityVerdict {

    private final CompletableFuture<Boolean> denied = new CompletableFuture<>();
    private final Consumer<Throwable> reportRefusal;
    private volatile boolean awaited;

    /** Takes what reports a refusal that came before the call got to the guards. */
    SecurityVerdict(Consumer<Throwable> reportRefusal) {
        this.reportRefusal = reportRefusal;
    }

    CompletableFuture<Boolean> awaitedByCall() {
        awaited = true;
        return denied;
    }

    /** Takes the failure that came out of method security, or null. Only the first one counts. */
    void settle(@Nullable Throwable failure) {
        boolean refused = failure != null && SpringSecurity.isDenial(failure);
        if (denied.complete(refused) && failure != null && refused && !awaited) {
            reportRefusal.accept(failure);
        }
    }
}
