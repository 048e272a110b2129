package dev.agenttools;

/** The bean that holds all of the application's tools. Tools may come and go while calls are running. */
public interface ToolRegistry extends Toolbox {

    /**
     * Adds a tool, with the settings that are configured for its name and toolset.
     *
     * @throws InvalidToolException if the name is taken, ignoring case, {@code _} and {@code -}, or if the tool's
     *     schema or settings are wrong
     */
    void register(ToolDefinition tool);

    /** Removes a tool and tells whether it was there. Calls that have started run to their end. */
    boolean unregister(String name);
}
