package dev.agenttools.internal.mcp;

import dev.agenttools.internal.redaction.Redactor;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.Content;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCNotification;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse;
import io.modelcontextprotocol.spec.McpSchema.ListToolsResult;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;
import tools.jackson.databind.JsonNode;

/**
 * Adds what the SDK's client lacks between it and its transport: it cancels calls, marks a failure to send,
 * and keeps one malformed tool from spoiling a list. The transport's own failures do not reach the client.
 */
final class ClientTransportAdapter implements McpClientTransport {

    private static final Log logger = LogFactory.getLog(McpImporter.class);
    private static final TypeRef<Tool> TOOL = new TypeRef<>() {};

    private static final TypeRef<Content> CONTENT = new TypeRef<>() {};

    private final McpClientTransport transport;
    private final Runnable onToolsChanged;
    private final Redactor redactor;
    private final Map<CallToolRequest, Sent> calls = Collections.synchronizedMap(new IdentityHashMap<>());
    private volatile Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> client = Function.identity();
    private final AtomicBoolean warnedOfTasks = new AtomicBoolean();
    private volatile boolean closed;

    ClientTransportAdapter(McpClientTransport transport, Runnable onToolsChanged, Redactor redactor) {
        this.redactor = redactor;
        this.transport = transport;
        this.onToolsChanged = onToolsChanged;
    }

    /** Refuses further messages. A client that is used after it was closed would otherwise connect anew. */
    void markClosed() {
        closed = true;
    }

    boolean isClosed() {
        return closed;
    }

    boolean wasSent(CallToolRequest call) {
        return calls.containsKey(call);
    }

    /** Ends the record of a call, and tells the server to stop if nobody waited for its answer. */
    void finished(CallToolRequest call, boolean abandoned) {
        Sent sent = calls.remove(call);
        if (sent != null && abandoned) {
            sendMessage(new JSONRPCNotification("notifications/cancelled", Map.of("requestId", sent.id())))
                    .contextWrite(sent.context())
                    .onErrorComplete()
                    .subscribe();
            // The client remembers a request until it is answered, which a cancelled one is not.
            client.apply(Mono.just(JSONRPCResponse.result(sent.id(), Map.of()))).subscribe();
        }
    }

    @Override
    public Mono<Void> connect(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
        client = handler;
        return closed
                ? Mono.empty()
                : transport.connect(incoming ->
                        handler.apply(incoming.filter(this::isForClient).map(this::withErrorRedacted)));
    }

    @Override
    public Mono<Void> sendMessage(JSONRPCMessage message) {
        return Mono.deferContextual(context -> {
                    if (closed) {
                        return Mono.<Void>error(new IllegalStateException("The connection is closed"));
                    }
                    if (message instanceof JSONRPCRequest request && request.params() instanceof CallToolRequest call) {
                        calls.put(call, new Sent(request.id(), context));
                    }
                    return transport.sendMessage(message);
                })
                .onErrorMap(SendFailedException::new);
    }

    @Override
    public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
        if (type.getType().equals(ListToolsResult.class)
                && data instanceof Map<?, ?> page
                && page.get("tools") instanceof List<?> tools) {
            Map<Object, @Nullable Object> readable = new HashMap<>(page);
            readable.put("tools", tools.stream().filter(this::isTool).toList());
            return transport.unmarshalFrom(readable, type);
        }
        if (type.getType().equals(CallToolResult.class) && data instanceof Map<?, ?> result) {
            // The tool has run, so a block that the SDK cannot read must not turn its result into a failure.
            Map<Object, @Nullable Object> readable = new HashMap<>(result);
            List<?> blocks = result.get("content") instanceof List<?> content ? content : List.of();
            readable.put("content", blocks.stream().map(this::readableBlock).toList());
            return transport.unmarshalFrom(readable, type);
        }
        return transport.unmarshalFrom(data, type);
    }

    private Object readableBlock(@Nullable Object block) {
        try {
            transport.unmarshalFrom(Objects.requireNonNull(block), CONTENT);
            return block;
        } catch (RuntimeException ex) {
            return Map.of("type", "text", "text", "[content of an unknown kind left out]");
        }
    }

    @Override
    public List<String> protocolVersions() {
        return transport.protocolVersions();
    }

    @Override
    public Mono<Void> closeGracefully() {
        // Ending the session fails when the server is down, which RemoteServer has already logged.
        return transport.closeGracefully().onErrorComplete();
    }

    /** The client would answer a change by fetching pages for as long as the server offers another. */
    private boolean isForClient(JSONRPCMessage message) {
        if (message instanceof JSONRPCNotification notification
                && notification.method().equals(McpSchema.METHOD_NOTIFICATION_TOOLS_LIST_CHANGED)) {
            onToolsChanged.run();
            return false;
        }
        return true;
    }

    /** The client logs a protocol error as it comes. */
    private JSONRPCMessage withErrorRedacted(JSONRPCMessage message) {
        if (message instanceof JSONRPCResponse response && response.id() != null && response.error() != null) {
            String text = redactor.redact(response.error().message() + urlsIn(response.error()));
            return JSONRPCResponse.error(
                    response.id(),
                    new JSONRPCResponse.JSONRPCError(response.error().code(), text, null));
        }
        return message;
    }

    /** The pages that a user must visit before the tool can run. The rest of an error's data is the server's own. */
    private static String urlsIn(JSONRPCResponse.JSONRPCError error) {
        if (error.code() != ErrorCodes.URL_ELICITATION_REQUIRED) {
            return "";
        }
        JsonNode data = McpJson.MAPPER.valueToTree(error.data());
        return data.path("elicitations")
                .valueStream()
                .map(step -> "\n"
                        + (step.path("message").asString("") + " "
                                        + step.path("url").asString(""))
                                .strip())
                .collect(Collectors.joining());
    }

    private boolean isTool(@Nullable Object entry) {
        if (entry instanceof Map<?, ?> tool
                && tool.get("execution") instanceof Map<?, ?> execution
                && "required".equals(execution.get("taskSupport"))) {
            if (warnedOfTasks.compareAndSet(false, true)) {
                logger.warn(
                        "An MCP server lists tools that run only as tasks, which are not supported. They are left out.");
            }
            return false;
        }
        try {
            return entry != null && !transport.unmarshalFrom(entry, TOOL).name().isBlank();
        } catch (RuntimeException ex) {
            logger.warn("An MCP server lists an entry that is not a valid tool. It is left out.");
            return false;
        }
    }

    private record Sent(Object id, ContextView context) {}

    /** A message was not sent, or the transport refused its answer. */
    static final class SendFailedException extends RuntimeException {

        private static final long serialVersionUID = 1L;

        SendFailedException(Throwable cause) {
            super(cause);
        }
    }
}
