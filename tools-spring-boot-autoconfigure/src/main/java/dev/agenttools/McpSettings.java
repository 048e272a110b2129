package dev.agenttools;

import java.util.List;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code agent.tools.mcp}.
 *
 * @param expose Names of the tools and toolsets that the MCP server publishes.
 */
public record McpSettings(@DefaultValue List<String> expose) {}
