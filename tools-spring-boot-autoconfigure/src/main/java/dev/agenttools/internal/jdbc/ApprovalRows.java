package dev.agenttools.internal.jdbc;

import dev.agenttools.PendingApproval;
import dev.agenttools.internal.approval.ApprovalStore.Decision;
import dev.agenttools.internal.approval.ApprovalStore.Entry;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The stored form of approvals. Texts are kept in JSON that is all ASCII, because PostgreSQL refuses NUL and whatever
 * the database's encoding lacks, and its driver replaces a lone surrogate.
 */
final class ApprovalRows {

    private static final JsonMapper JSON =
            JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    private ApprovalRows() {}

    static String json(PendingApproval request) {
        return JSON.writeValueAsString(JSON.createObjectNode()
                .put("description", request.description())
                .put("arguments", request.arguments())
                .put("abridged", request.abridged())
                .put("tenant", request.tenantId())
                .put("user", request.userId())
                .put("conversation", request.conversationId())
                .put("expires", request.expiresAt().toEpochMilli()));
    }

    static String json(Decision decision) {
        return JSON.writeValueAsString(JSON.createObjectNode()
                .put("approved", decision.approved())
                .put("by", decision.decidedBy())
                .put("reason", decision.reason()));
    }

    static Entry entry(ResultSet row) throws SQLException {
        String decision = row.getString("decision");
        return new Entry(
                row.getString("call_digest"),
                row.getString("owner_digest"),
                request(row),
                decision == null ? null : decision(JSON.readTree(decision), row.getLong("expires_millis")));
    }

    static PendingApproval request(ResultSet row) throws SQLException {
        JsonNode json = JSON.readTree(row.getString("request"));
        return new PendingApproval(
                row.getString("id"),
                row.getString("tool_name"),
                json.required("description").stringValue(),
                json.required("arguments").stringValue(),
                json.required("abridged").booleanValue(),
                json.required("tenant").stringValue(null),
                json.required("user").stringValue(null),
                json.required("conversation").stringValue(null),
                Instant.ofEpochMilli(row.getLong("requested_millis")),
                Instant.ofEpochMilli(json.required("expires").longValue()));
    }

    private static Decision decision(JsonNode json, long expires) {
        return new Decision(
                json.required("approved").booleanValue(),
                json.required("by").stringValue(),
                json.required("reason").stringValue(),
                Instant.ofEpochMilli(expires));
    }
}
