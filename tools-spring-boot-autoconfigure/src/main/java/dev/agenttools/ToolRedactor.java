package dev.agenttools;

/**
 * The redactor that tool output passes through, as a bean for the application's own logs and messages. It applies the
 * built-in rules, each {@link RedactionRule} and the values of the application's secret properties. It is thread-safe.
 */
public interface ToolRedactor {

    /**
     * Replaces each secret in the text with {@code [REDACTED]}. JSON stays valid. With {@code
     * agent.tools.redaction.enabled=false} <b>the text is returned as it is</b>.
     */
    String redact(String text);
}
