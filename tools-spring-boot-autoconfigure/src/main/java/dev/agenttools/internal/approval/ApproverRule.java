package dev.agenttools.internal.approval;

import dev.agenttools.PendingApproval;
import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolSettings;
import dev.agenttools.internal.engine.Tool;
import java.util.List;
import java.util.Objects;

/** Who may approve a tool's calls. */
public record ApproverRule(List<String> permissions, boolean notByRequester) {

    static ApproverRule of(Tool tool) {
        ToolSettings.Approvals settings = tool.settings().values().approvals();
        return new ApproverRule(
                Objects.requireNonNull(settings.approverPermissions()), Boolean.TRUE.equals(settings.notByRequester()));
    }

    /** Throws the refusal of an approver who does not meet the rule. */
    void check(PendingApproval request, ToolExecutionContext approver) {
        if (!approver.permissions().containsAll(permissions)) {
            throw refusal(request, "someone who has " + String.join(" and ", permissions));
        }
        // An approver without a name may be the requester, and so may one whose name is only spelled differently.
        String name = approver.userId();
        String requester = Objects.requireNonNullElse(request.userId(), "");
        if (notByRequester && (name == null || name.strip().equalsIgnoreCase(requester.strip()))) {
            throw refusal(request, "a named user other than the one who asked");
        }
    }

    /** Whether the caller who made a request may approve it too. */
    boolean allowsRequester(ToolExecutionContext requester) {
        return !notByRequester && requester.permissions().containsAll(permissions);
    }

    private static ToolException refusal(PendingApproval request, String who) {
        return new ToolException(new ToolError(
                ToolErrorCode.PERMISSION_DENIED,
                "A call of tool " + request.toolName() + " must be approved by " + who + "."));
    }
}
