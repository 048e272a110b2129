/**
 * The public API. Declare tools with {@link dev.agenttools.AgentTool} or {@link dev.agenttools.ToolDefinition}, call
 * them through {@link dev.agenttools.ToolRegistry}, and tune them with {@link dev.agenttools.ToolConfig}.
 */
@NullMarked
package dev.agenttools;

import org.jspecify.annotations.NullMarked;
