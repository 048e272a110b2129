package dev.agenttools.internal.mcp;

import dev.agenttools.internal.redaction.Redactor;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.ListToolsResult;
import io.modelcontextprotocol.spec.McpSchema.ProgressNotification;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import io.modelcontextprotocol.spec.McpTransportSessionNotFoundException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.mcp.McpConnectionInfo;
import org.springframework.ai.mcp.McpToolFilter;
import org.springframework.util.Assert;
import org.springframework.util.StringUtils;
import reactor.core.Disposable;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** One session with a server of a revision up to 2025-11-25. */
final class SessionConnection implements Connection {

    private static final int MAX_PAGES_WITHOUT_TOOLS = 100;

    private final ClientTransportAdapter transport;
    private final SessionGuard session;
    private final McpSyncClient client;
    private final McpToolFilter filter;

    /** The calls under way, by progress token. */
    private final Map<Object, RemoteCall> calls = new ConcurrentHashMap<>();

    private final AtomicReference<@Nullable Throwable> broken = new AtomicReference<>();
    private volatile boolean listed;

    SessionConnection(
            McpClientTransport transport,
            SessionGuard session,
            Function<McpClientTransport, McpSyncClient> clients,
            McpToolFilter filter,
            Runnable onToolsChanged,
            Runnable onTransportError,
            Redactor redactor) {
        this.transport = new ClientTransportAdapter(transport, onToolsChanged, this::onProgress, redactor);
        this.client = clients.apply(this.transport);
        this.filter = filter;
        this.session = session;
        transport.setExceptionHandler(failure -> {
            if (this.transport.isClosed()) {
                return;
            }
            if (failure instanceof ServerProcess.ProcessExitedException) {
                close(failure);
            } else if (failure instanceof McpTransportSessionNotFoundException) {
                // Closing here would fail the rejected call before it learns that it never ran.
                broken.compareAndSet(null, failure);
            }
            onTransportError.run();
        });
    }

    @Override
    public @Nullable Throwable failure() {
        return broken.get();
    }

    @Override
    public boolean isReady() {
        return listed && failure() == null;
    }

    @Override
    public boolean hasCalls() {
        return !calls.isEmpty();
    }

    @Override
    public List<Tool> list(Duration timeout) {
        // A server that does one thing at a time is not hung while somebody still waits for an earlier call.
        Set<Object> earlier = Set.copyOf(calls.keySet());
        Disposable watchdog = Flux.interval(timeout, Schedulers.boundedElastic())
                .filter(tick -> Collections.disjoint(earlier, calls.keySet()))
                .next()
                .subscribe(tick -> close(new TimeoutException("No list of tools came within " + timeout)));
        try {
            List<Tool> tools = pages();
            listed = true;
            return tools;
        } finally {
            watchdog.dispose();
        }
    }

    @Override
    public CallToolResult call(RemoteCall call) throws InterruptedException {
        String token = UUID.randomUUID().toString();
        CallToolRequest request = new CallToolRequest(call.name(), call.arguments(), Map.of("progressToken", token));
        calls.put(token, call);
        boolean abandoned = false;
        try {
            return client.callTool(request);
        } catch (RuntimeException ex) {
            if (Exceptions.unwrap(ex) instanceof InterruptedException interrupt) {
                abandoned = true;
                Thread.interrupted();
                throw interrupt;
            }
            Throwable cause = ex instanceof SendFailedException ? ex.getCause() : null;
            if (cause instanceof McpTransportSessionNotFoundException
                    || cause instanceof NotSentException
                    || !transport.wasSent(request)) {
                broken.compareAndSet(null, Objects.requireNonNullElse(cause, ex));
                throw new NotSentException(ex);
            }
            throw ex;
        } finally {
            calls.remove(token);
            transport.finished(request, abandoned);
        }
    }

    @Override
    public void close(Throwable reason) {
        broken.compareAndSet(null, reason);
        transport.markClosed();
        client.close();
        session.release();
    }

    private void onProgress(ProgressNotification report) {
        RemoteCall call = calls.get(report.progressToken());
        if (call != null) {
            call.progress(report.progress(), report.total(), report.message());
        }
    }

    private List<Tool> pages() {
        McpSchema.InitializeResult server = client.initialize();
        if (server.capabilities().tools() == null) {
            return List.of();
        }
        Map<String, Tool> tools = new LinkedHashMap<>();
        Set<String> cursors = new HashSet<>();
        String cursor = McpSchema.FIRST_PAGE;
        do {
            ListToolsResult page = client.listTools(cursor);
            page.tools().forEach(tool -> tools.putIfAbsent(tool.name(), tool));
            Assert.state(tools.size() <= MAX_TOOLS, "The server lists more than " + MAX_TOOLS + " tools");
            Assert.state(
                    cursors.size() < tools.size() + MAX_PAGES_WITHOUT_TOOLS, "The server's list of tools does not end");
            cursor = page.nextCursor();
            // Some servers repeat their last cursor instead of leaving it out.
        } while (StringUtils.hasLength(cursor) && cursors.add(cursor));
        McpConnectionInfo info = new McpConnectionInfo(client.getClientCapabilities(), client.getClientInfo(), server);
        return tools.values().stream().filter(tool -> filter.test(info, tool)).toList();
    }
}
