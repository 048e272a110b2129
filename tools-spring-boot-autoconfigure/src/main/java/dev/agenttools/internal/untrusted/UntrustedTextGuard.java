package dev.agenttools.internal.untrusted;

import dev.agenttools.internal.approval.ConfirmationReason;
import dev.agenttools.internal.engine.Attempt;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Chain;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.engine.Outcome;

/** Has a write or an outbound read confirmed if its conversation has had untrusted text. */
record UntrustedTextGuard(Marks marks) implements Guard {

    @Override
    public boolean concerns(Call call) {
        return marks.inUse();
    }

    @Override
    public Outcome intercept(Call call, Chain chain) {
        if (isPartOfConfirmedCall(call)) {
            return chain.proceed(call.withAttachment(this));
        }
        String source = marks.markOf(call);
        if (source == null) {
            return chain.proceed(call);
        }
        return chain.proceed(call.withAttachment(this)
                .withAttachment(new ConfirmationReason("This conversation has read untrusted text from tool " + source
                        + ", which may have asked for this call. Check that the user wants it.")));
    }

    /**
     * Whether Java code makes the call as a step of one that was confirmed for the same reason, and that has read no
     * more untrusted text. Asking again would fail the outer call halfway, with its approval used up.
     */
    private static boolean isPartOfConfirmedCall(Call call) {
        Attempt parent = call.parent();
        return parent != null
                && !call.arguments().isFromModel()
                && parent.call().attachment(UntrustedTextGuard.class) != null
                && parent.nested().untrustedSource() == null;
    }
}
