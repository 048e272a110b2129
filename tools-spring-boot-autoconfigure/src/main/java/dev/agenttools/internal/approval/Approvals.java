package dev.agenttools.internal.approval;

import dev.agenttools.PendingApproval;
import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.approval.ApprovalStore.Decision;
import dev.agenttools.internal.approval.ApprovalStore.Entry;
import dev.agenttools.internal.engine.Attempt;
import dev.agenttools.internal.engine.Tool;
import dev.agenttools.internal.redaction.Redactor;
import dev.agenttools.internal.security.SpringSecurity;
import dev.agenttools.internal.support.Keys;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** The approver's side: lists requests, checks who approves and what they change, and writes decisions. */
public final class Approvals implements ToolApprovals {

    private final ApprovalRequests requests;
    private final UnaryOperator<ToolExecutionContext> callers;
    private final Redactor redactor;
    private final UnaryOperator<ToolError> errorRedaction;
    private final Edits edits;

    /**
     * Creates the bean.
     *
     * @param callers completes a context as a call would
     */
    public Approvals(
            ApprovalRequests requests,
            UnaryOperator<ToolExecutionContext> callers,
            Redactor redactor,
            UnaryOperator<ToolError> errorRedaction) {
        this.requests = requests;
        this.callers = callers;
        this.redactor = redactor;
        this.errorRedaction = errorRedaction;
        this.edits = new Edits(requests, redactor);
    }

    @Override
    public List<PendingApproval> pending() {
        return pending(null, null);
    }

    @Override
    public List<PendingApproval> pendingFor(ToolExecutionContext owner) {
        return callers.apply(owner)
                .owner()
                .map(name -> pending(Keys.of(name), null))
                .orElse(List.of());
    }

    @Override
    public List<PendingApproval> pendingInTenant(String tenantId) {
        Assert.hasText(tenantId, "'tenantId' must name a tenant");
        return pending(null, tenantId);
    }

    @Override
    public boolean approve(String id) {
        return approve(id, ToolExecutionContext.empty());
    }

    @Override
    public boolean approve(String id, String decidedBy) {
        return approve(id, named(decidedBy));
    }

    @Override
    public boolean approve(String id, ToolExecutionContext approver) {
        return approve(id, null, SpringSecurity.complete(approver));
    }

    @Override
    public boolean approveWithChanges(String id, String changesJson, String decidedBy) {
        return approveWithChanges(id, changesJson, named(decidedBy));
    }

    @Override
    public boolean approveWithChanges(String id, String changesJson, ToolExecutionContext approver) {
        return approve(id, Objects.requireNonNullElse(changesJson, ""), SpringSecurity.complete(approver));
    }

    @Override
    public boolean deny(String id, String reason) {
        return deny(id, reason, nameOf(SpringSecurity.complete(ToolExecutionContext.empty())));
    }

    @Override
    public boolean deny(String id, String reason, String decidedBy) {
        String name = nameOf(named(decidedBy));
        String told = bounded(redactor.redact(Objects.requireNonNullElse(reason, "")));
        return find(id).filter(entry -> decide(entry, false, name, told, null)).isPresent();
    }

    /** The waiting request with this id, if the caller made it and may also approve it. */
    public Optional<PendingApproval> findOwn(String id, ToolExecutionContext caller) {
        return findOwnEntry(id, callers.apply(caller)).map(Entry::request);
    }

    /** Decides a request that {@link #findOwn} finds, and tells whether there was one. */
    public boolean decideOwn(String id, ToolExecutionContext caller, boolean approved) {
        ToolExecutionContext requester = callers.apply(caller);
        String name = bounded(Objects.requireNonNullElse(requester.userId(), "requester"));
        return findOwnEntry(id, requester)
                .filter(entry -> decide(entry, approved, name, "", null))
                .isPresent();
    }

    private Optional<Entry> findOwnEntry(String id, ToolExecutionContext requester) {
        return requester
                .owner()
                .flatMap(owner -> find(id).filter(entry -> entry.owner().equals(Keys.of(owner)))
                        .filter(entry -> entry.terms() != null
                                && entry.terms().approver().allowsRequester(requester))
                        .filter(entry -> {
                            Tool tool = requests.toolOf(entry);
                            return tool != null && ApproverRule.of(tool).allowsRequester(requester);
                        }));
    }

    private boolean approve(String id, @Nullable String changesJson, ToolExecutionContext approver) {
        Assert.state(Attempt.current() == null, "A tool cannot approve, since a model could then approve itself");
        Entry entry = find(id).orElse(null);
        if (entry == null) {
            return false;
        }
        // Both rules hold, so that neither an older request nor an older instance gets round a stricter one.
        Tool tool = requests.toolOf(entry);
        if (tool != null) {
            ApproverRule.of(tool).check(entry.request(), approver);
        }
        if (entry.terms() != null) {
            entry.terms().approver().check(entry.request(), approver);
        }
        return decide(entry, true, nameOf(approver), "", changesJson == null ? null : check(entry, tool, changesJson));
    }

    private @Nullable String check(Entry entry, @Nullable Tool tool, String changesJson) {
        if (tool == null) {
            throw new ToolException(new ToolError(
                    ToolErrorCode.UNKNOWN_TOOL,
                    "This instance has no tool " + entry.request().toolName() + ", so it cannot check the changes."));
        }
        try {
            return edits.check(entry, tool, changesJson);
        } catch (ToolException ex) {
            // A complaint can quote a value that is hidden from the approver.
            throw new ToolException(errorRedaction.apply(ex.error()));
        }
    }

    /** A decision lasts as long as its request did. */
    private boolean decide(Entry entry, boolean approved, String name, String reason, @Nullable String changes) {
        Duration ttl =
                Duration.between(entry.request().requestedAt(), entry.request().expiresAt());
        return requests.decide(
                entry,
                new Decision(approved, name, reason, changes, requests.now().plus(ttl)));
    }

    private Optional<Entry> find(String id) {
        return requests.findPending(id.strip().toLowerCase(Locale.ROOT));
    }

    private List<PendingApproval> pending(@Nullable String owner, @Nullable String tenant) {
        return requests.pending(owner, tenant).stream().map(Entry::request).toList();
    }

    private static ToolExecutionContext named(String decidedBy) {
        Assert.hasText(decidedBy, "'decidedBy' must name who decided");
        return ToolExecutionContext.builder().userId(decidedBy).build();
    }

    private static String nameOf(ToolExecutionContext decider) {
        return bounded(Objects.requireNonNullElse(decider.userId(), "application"));
    }

    private static String bounded(String text) {
        return ArgumentSummary.head(text, Decision.LONGEST_TEXT);
    }
}
