/** Publishes tools to MCP clients, and imports the tools of MCP servers. */
@NullMarked
package dev.agenttools.mcp;

import org.jspecify.annotations.NullMarked;
