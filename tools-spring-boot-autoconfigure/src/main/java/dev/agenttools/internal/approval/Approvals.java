package dev.agenttools.internal.approval;

import dev.agenttools.PendingApproval;
import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolConfig;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.approval.ApprovalStore.Decision;
import dev.agenttools.internal.approval.ApprovalStore.Entry;
import dev.agenttools.internal.engine.Attempt;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.StoreAccess;
import dev.agenttools.internal.observation.FailureLog;
import dev.agenttools.internal.redaction.Redactor;
import dev.agenttools.internal.security.SpringSecurity;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.springframework.util.Assert;

/** Writes requests and decisions for the store: dated, redacted and bounded. */
public final class Approvals implements ToolApprovals {

    private final StoreAccess<ApprovalStore> store;
    private final ToolConfig.Approvals config;
    private final Supplier<Clock> clock;
    private final Redactor redactor;

    public Approvals(
            Supplier<ApprovalStore> store,
            ToolConfig.Approvals config,
            Supplier<Clock> clock,
            Redactor redactor,
            FailureLog log) {
        this.store = new StoreAccess<>("approvals", store, log);
        this.config = config;
        this.clock = clock;
        this.redactor = redactor;
    }

    @Override
    public List<PendingApproval> pending() {
        return store.use(approvals -> approvals.pending(now()));
    }

    @Override
    public boolean approve(String id) {
        return approve(id, currentUser());
    }

    @Override
    public boolean approve(String id, String decidedBy) {
        Assert.state(Attempt.current() == null, "A tool cannot approve, since a model could then approve itself");
        return decide(id, true, decidedBy, "");
    }

    @Override
    public boolean deny(String id, String reason) {
        return deny(id, reason, currentUser());
    }

    @Override
    public boolean deny(String id, String reason, String decidedBy) {
        return decide(id, false, decidedBy, redactor.redact(Objects.requireNonNullElse(reason, "")));
    }

    Optional<Entry> claim(Call call, String key, String owner) {
        ToolExecutionContext context = call.context();
        ArgumentSummary arguments = ArgumentSummary.of(call.arguments().canonicalJson(), redactor);
        Instant now = now();
        PendingApproval request = new PendingApproval(
                UUID.randomUUID().toString(),
                call.toolName(),
                call.tool().definition().description(),
                arguments.json(),
                arguments.abridged(),
                context.tenantId(),
                context.userId(),
                context.conversationId(),
                now,
                expiry(now));
        Entry entry = new Entry(key, owner, request, null);
        return store.useFor(
                call, approvals -> approvals.claim(entry, config.maxPending(), config.maxPendingPerOwner()));
    }

    /** Gives an approval back. If that fails it is lost, and the call keeps the failure that it has. */
    void restore(Entry approved) {
        try {
            store.store().get().restore(approved, now());
        } catch (RuntimeException ex) {
            store.log().warn("An approval that was not used could not be given back", ex);
        }
    }

    void forget(Call call, Instant until) {
        store.useFor(call, approvals -> {
            approvals.forget(call.toolName(), until);
            return true;
        });
    }

    Duration ttl() {
        return config.ttl();
    }

    private boolean decide(String id, boolean approved, String decidedBy, String reason) {
        Assert.hasText(decidedBy, "'decidedBy' must name who decided");
        String cleanId = id.strip().toLowerCase(Locale.ROOT);
        Instant now = now();
        Decision decision = new Decision(approved, bounded(decidedBy), bounded(reason), expiry(now));
        return store.use(approvals -> approvals.decide(cleanId, decision, now));
    }

    Instant now() {
        return Instant.ofEpochMilli(clock.get().millis());
    }

    private Instant expiry(Instant now) {
        return now.plus(config.ttl()).truncatedTo(ChronoUnit.MILLIS);
    }

    private static String bounded(String text) {
        return ArgumentSummary.head(text, Decision.LONGEST_TEXT);
    }

    private static String currentUser() {
        return Objects.requireNonNullElse(
                SpringSecurity.complete(ToolExecutionContext.empty()).userId(), "application");
    }
}
