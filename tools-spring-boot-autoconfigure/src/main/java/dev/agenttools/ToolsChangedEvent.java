package dev.agenttools;

/**
 * Published after {@link ToolRegistry#register}, {@link ToolRegistry#unregister} or a {@linkplain ToolSwitches switch}
 * has changed the list of tools.
 *
 * @param toolName the tool that came or went
 */
public record ToolsChangedEvent(String toolName) {}
