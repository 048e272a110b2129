package dev.agenttools.internal.mcp;

import dev.agenttools.ToolException;
import dev.agenttools.internal.redaction.Redactor;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema.DiscoverResult;
import io.modelcontextprotocol.modern.McpSchema.Implementation;
import io.modelcontextprotocol.modern.McpSchema.Tool;
import io.modelcontextprotocol.modern.client.McpAsyncClient;
import io.modelcontextprotocol.modern.client.McpClient;
import io.modelcontextprotocol.modern.client.McpInputHandlerMissingException;
import io.modelcontextprotocol.modern.client.McpMissingClientCapabilityException;
import io.modelcontextprotocol.modern.client.SubscriptionEvent;
import io.modelcontextprotocol.modern.client.transport.McpHttpStatusException;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import java.net.ConnectException;
import java.net.http.HttpConnectTimeoutException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.mcp.McpConnectionInfo;
import org.springframework.ai.mcp.McpToolFilter;
import org.springframework.util.Assert;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.Exceptions;
import reactor.core.publisher.Mono;

/** A server of revision 2026-07-28, which has no sessions. It needs mcp-core 2.2. */
final class StatelessConnection implements Connection {

    private final String server;
    private final StatelessTransport transport;
    private final McpAsyncClient client;
    private final McpSchema.Implementation clientInfo;
    private final McpToolFilter filter;
    private final Runnable onToolsChanged;
    private final Redactor redactor;
    private final Disposable.Swap listener = Disposables.swap();
    private final AtomicInteger calls = new AtomicInteger();
    private final AtomicReference<@Nullable Throwable> broken = new AtomicReference<>();
    private volatile @Nullable Map<String, Tool> tools;

    StatelessConnection(
            String server,
            StatelessTransport transport,
            McpSchema.Implementation clientInfo,
            McpToolFilter filter,
            Runnable onToolsChanged,
            Redactor redactor) {
        this.server = server;
        this.transport = transport;
        this.clientInfo = clientInfo;
        this.filter = filter;
        this.onToolsChanged = onToolsChanged;
        this.redactor = redactor;
        this.client = McpClient.async(transport)
                .clientInfo(McpJson.MAPPER.convertValue(clientInfo, Implementation.class))
                .jsonMapper(McpJson.SDK)
                .roundTimeout(ConnectionFactory.NEVER)
                .maxListPages(MAX_TOOLS)
                .build();
    }

    @Override
    public @Nullable Throwable failure() {
        Throwable failure = broken.get();
        return failure != null ? failure : transport.failure();
    }

    @Override
    public boolean isReady() {
        return tools != null && failure() == null;
    }

    @Override
    public boolean hasCalls() {
        return calls.get() > 0;
    }

    @Override
    public List<McpSchema.Tool> list(Duration timeout) {
        return Objects.requireNonNull(client.discover()
                .flatMap(this::list)
                .timeout(timeout)
                .onErrorMap(McpException.class, this::redacted)
                .block());
    }

    @Override
    public CallToolResult call(RemoteCall call) throws InterruptedException {
        // With the listed tool, the client knows which arguments to repeat as headers, and need not list again.
        Tool listed = Objects.requireNonNull(tools).get(call.name());
        calls.incrementAndGet();
        try {
            Object result = (listed != null ? client.tool(listed) : client.tool(call.name()))
                    .arguments(call.arguments())
                    .progress(report ->
                            Mono.fromRunnable(() -> call.progress(report.progress(), report.total(), report.message())))
                    .call()
                    .contextWrite(context -> context.put(McpTransportContext.KEY, StatelessTransport.contextOf(call)))
                    .block();
            return McpJson.MAPPER.convertValue(result, CallToolResult.class);
        } catch (RuntimeException ex) {
            if (Exceptions.unwrap(ex) instanceof InterruptedException interrupt) {
                // The client has ended the request, which is how this revision cancels.
                Thread.interrupted();
                throw interrupt;
            }
            throw translate(Exceptions.unwrap(ex), call);
        } finally {
            calls.decrementAndGet();
        }
    }

    @Override
    public void close(Throwable reason) {
        broken.compareAndSet(null, reason);
        listener.dispose();
        transport.close();
    }

    private Mono<List<McpSchema.Tool>> list(DiscoverResult discovered) {
        if (discovered.capabilities().tools() == null) {
            tools = Map.of();
            return Mono.just(List.of());
        }
        if (Boolean.TRUE.equals(discovered.capabilities().tools().listChanged())) {
            listen();
        }
        return client.listTools().skipCache().list().map(all -> {
            Assert.state(all.tools().size() <= MAX_TOOLS, "The server lists more than " + MAX_TOOLS + " tools");
            Map<String, Tool> byName = new LinkedHashMap<>();
            all.tools().forEach(tool -> byName.putIfAbsent(tool.name(), tool));
            tools = byName;
            McpConnectionInfo info = infoOf(discovered);
            return byName.values().stream()
                    .map(tool -> McpJson.MAPPER.convertValue(tool, McpSchema.Tool.class))
                    .filter(tool -> filter.test(info, tool))
                    .toList();
        });
    }

    /** A stream that has ended is opened again with the next list. */
    private void listen() {
        Disposable current = listener.get();
        if (current == null || current.isDisposed()) {
            listener.update(client.listen()
                    .toolsChanged()
                    .events()
                    .ofType(SubscriptionEvent.ToolsListChanged.class)
                    .onErrorComplete()
                    .subscribe(change -> onToolsChanged.run()));
        }
    }

    /** What a filter would have learned from a session's handshake. */
    private McpConnectionInfo infoOf(DiscoverResult discovered) {
        Object named = discovered.meta() == null ? null : discovered.meta().get("io.modelcontextprotocol/serverInfo");
        Map<String, Object> handshake = Map.of(
                "protocolVersion", "2026-07-28",
                "capabilities", discovered.capabilities(),
                "serverInfo", Objects.requireNonNullElse(named, Map.of("name", server, "version", "unknown")));
        return new McpConnectionInfo(
                McpSchema.ClientCapabilities.builder().build(),
                clientInfo,
                McpJson.MAPPER.convertValue(handshake, McpSchema.InitializeResult.class));
    }

    private RuntimeException translate(Throwable failure, RemoteCall call) {
        if (failure instanceof McpInputHandlerMissingException
                || failure instanceof McpMissingClientCapabilityException) {
            return new ToolException("The tool did not finish, because it needs input that this application cannot"
                    + " give. Calling it again will not help.");
        }
        if (failure instanceof McpException error) {
            return redacted(error);
        }
        if (failure instanceof ConnectException || failure instanceof HttpConnectTimeoutException) {
            broken.compareAndSet(null, failure);
            return new NotSentException(failure);
        }
        if (failure instanceof McpHttpStatusException status) {
            Refusals.check(server, call, status.statusCode());
        }
        transport.awaitFailure();
        return new SendFailedException(failure);
    }

    private McpError redacted(McpException failure) {
        JsonRpc.JSONRPCResponse.JSONRPCError error = failure.error();
        return new McpError(
                new McpSchema.JSONRPCResponse.JSONRPCError(error.code(), redactor.redact(error.message()), null));
    }
}
