package dev.agenttools.internal.mcp;

import dev.agenttools.ToolConfig;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolResult;
import dev.agenttools.Toolbox;
import dev.agenttools.ToolsChangedEvent;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpServerFeatures.SyncToolSpecification;
import io.modelcontextprotocol.server.McpSyncServer;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import io.modelcontextprotocol.spec.McpSchema.ToolAnnotations;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.EventListener;

/** Keeps the MCP server's tools in step with the exposed part of the registry. */
public final class McpPublisher implements SmartLifecycle {

    private final Toolbox tools;
    private final ExposedTools exposure;
    private final Supplier<McpSyncServer> server;
    private final Predicate<String> comesLater;
    private final Map<String, ToolDefinition> published = new ConcurrentHashMap<>();
    private volatile boolean running;

    /**
     * Creates a publisher, which does nothing until it is started.
     *
     * @param comesLater tells whether a tool or toolset of some name may still be imported
     */
    public McpPublisher(
            Toolbox tools, ToolConfig config, Supplier<McpSyncServer> server, Predicate<String> comesLater) {
        this.tools = tools;
        this.exposure = new ExposedTools(config);
        this.server = server;
        this.comesLater = comesLater;
    }

    /** Prepares the server that is being built. */
    public void customize(McpServer.SyncSpecification<?> specification) {
        // Staying on the request's thread is what gives a call its caller and its authentication.
        specification
                .immediateExecution(true)
                .jsonMapper(McpJson.SDK)
                .jsonSchemaValidator(new PublishedSchemaValidator())
                .addToolFilter((transport, tool) -> isListed(tool.name()));
    }

    @EventListener
    synchronized void onChange(ToolsChangedEvent event) {
        if (running) {
            update(event.toolName());
        }
    }

    /** The monitor keeps the server from ending on the older of two changes to one name. */
    @Override
    public synchronized void start() {
        exposure.checkEachIsUsed(tools.tools(), comesLater);
        tools.tools().forEach(tool -> update(tool.name()));
        running = true;
    }

    @Override
    public void stop() {
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** After all tools are discovered, and before the web server takes requests. */
    @Override
    public int getPhase() {
        return 0;
    }

    private void update(String name) {
        Optional<ToolDefinition> tool = tools.find(name);
        Optional<Toolbox> view = tool.flatMap(found -> exposure.viewOf(found, tools));
        if (view.isEmpty()) {
            if (published.containsKey(name)) {
                server.get().removeTool(name);
                published.remove(name);
            }
        } else if (!tool.get().equals(published.put(name, tool.get()))) {
            server.get()
                    .addTool(new SyncToolSpecification(
                            describe(tool.get()), (exchange, request) -> call(view.get(), request)));
        }
    }

    private boolean isListed(String name) {
        return !published.containsKey(name)
                || tools.permittedTo(McpEndpoint.caller()).find(name).isPresent();
    }

    /** There is no output schema, because a result that was cut could not conform to it. */
    private static Tool describe(ToolDefinition tool) {
        return Tool.builder(tool.name(), PublishedSchemaValidator.read(tool.inputSchema()))
                .description(tool.description())
                .annotations(ToolAnnotations.builder()
                        .readOnlyHint(tool.readOnly())
                        .idempotentHint(tool.readOnly() || tool.idempotent())
                        .build())
                .build();
    }

    private static CallToolResult call(Toolbox view, CallToolRequest request) {
        String arguments = McpJson.MAPPER.writeValueAsString(Objects.requireNonNullElse(request.arguments(), Map.of()));
        ToolResult result = view.call(request.name(), arguments, McpEndpoint.caller());
        return CallToolResult.builder()
                .addTextContent(result.content())
                .isError(result.isError())
                .build();
    }
}
