package dev.agenttools;

/** Where a tool comes from. */
public enum ToolSource {
    /** An {@link AgentTool} method. */
    METHOD,
    /** A {@link ToolDefinition} that the application built. */
    MANUAL,
    /** A remote MCP server. */
    MCP,
    /** A Spring AI {@code @Tool} method or {@code ToolCallback}. */
    SPRING_AI,
    /** This library. Such a tool stays available in a narrowed {@link Toolbox}. */
    BUILT_IN
}
