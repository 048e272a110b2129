package dev.agenttools.autoconfigure;

import org.springframework.boot.autoconfigure.AutoConfiguration;

/** Connects the registry to the MCP server and client. */
@AutoConfiguration(after = AgentToolsAutoConfiguration.class)
public final class McpToolsAutoConfiguration {}
