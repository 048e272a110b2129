/** The MCP server and the import of tools from other servers. */
@NullMarked
package dev.agenttools.internal.mcp;

import org.jspecify.annotations.NullMarked;
