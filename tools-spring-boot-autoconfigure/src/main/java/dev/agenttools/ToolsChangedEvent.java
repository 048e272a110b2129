package dev.agenttools;

/**
 * Published after {@link ToolRegistry#register} or {@link ToolRegistry#unregister} has changed the list of tools.
 *
 * @param toolName the tool that came or went
 */
public record ToolsChangedEvent(String toolName) {}
