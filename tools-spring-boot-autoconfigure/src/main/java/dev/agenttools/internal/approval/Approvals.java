package dev.agenttools.internal.approval;

import dev.agenttools.PendingApproval;
import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolConfig;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.approval.ApprovalStore.Decision;
import dev.agenttools.internal.approval.ApprovalStore.Entry;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.GuardSupport;
import dev.agenttools.internal.engine.StoreTime;
import dev.agenttools.internal.security.SpringSecurity;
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

    private static final String STORE = "approvals";
    private static final String NOT_RUN = ", so the tool did not run";

    private final Supplier<ApprovalStore> store;
    private final ToolConfig.Approvals config;
    private final GuardSupport support;

    public Approvals(Supplier<ApprovalStore> store, ToolConfig.Approvals config, GuardSupport support) {
        this.store = store;
        this.config = config;
        this.support = support;
    }

    @Override
    public List<PendingApproval> pending() {
        return support.withStore(STORE, "", () -> store.get().pending(now()));
    }

    @Override
    public boolean approve(String id) {
        return approve(id, currentUser());
    }

    @Override
    public boolean approve(String id, String decidedBy) {
        Assert.state(Call.enclosingContext() == null, "A tool cannot approve, since a model could then approve itself");
        return decide(id, true, decidedBy, "");
    }

    @Override
    public boolean deny(String id, String reason) {
        return deny(id, reason, currentUser());
    }

    @Override
    public boolean deny(String id, String reason, String decidedBy) {
        return decide(id, false, decidedBy, support.redactor().redact(Objects.requireNonNullElse(reason, "")));
    }

    Optional<Entry> claim(Call call, String key, String owner) {
        ToolExecutionContext context = call.context();
        ArgumentSummary arguments = ArgumentSummary.of(call.body().canonicalArguments(), support.redactor());
        Instant now = now();
        PendingApproval request = new PendingApproval(
                UUID.randomUUID().toString(),
                call.tool().name(),
                call.tool().description(),
                arguments.json(),
                arguments.abridged(),
                context.tenantId(),
                context.userId(),
                context.conversationId(),
                now,
                expiry(now));
        Entry entry = new Entry(key, owner, request, null);
        return support.withStore(
                STORE,
                NOT_RUN,
                () -> StoreTime.within(
                        call, () -> store.get().claim(entry, config.maxPending(), config.maxPendingPerOwner())));
    }

    /** Gives an approval back. If that fails it is lost, and the call keeps the failure that it has. */
    void restore(Entry approved) {
        try {
            store.get().restore(approved, now());
        } catch (RuntimeException ex) {
            support.log().accept("An approval that was not used could not be given back", ex);
        }
    }

    void forget(String toolName, Instant until) {
        support.withStore(STORE, NOT_RUN, () -> {
            store.get().forget(toolName, until);
            return toolName;
        });
    }

    boolean blocks() {
        return store.get().blocks();
    }

    private boolean decide(String id, boolean approved, String decidedBy, String reason) {
        Assert.hasText(decidedBy, "'decidedBy' must name who decided");
        String cleanId = id.strip().toLowerCase(Locale.ROOT);
        Instant now = now();
        Decision decision = new Decision(approved, bounded(decidedBy), bounded(reason), expiry(now));
        return support.withStore(STORE, "", () -> store.get().decide(cleanId, decision, now));
    }

    Instant now() {
        return Instant.ofEpochMilli(support.clock().get().millis());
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
