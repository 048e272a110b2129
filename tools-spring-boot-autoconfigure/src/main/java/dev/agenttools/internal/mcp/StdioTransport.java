package dev.agenttools.internal.mcp;

import dev.agenttools.internal.mcp.ServerProcess.ProcessExitedException;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Talks to a server that runs as a child process. The SDK's transport does not tell when the process ends, cannot stop
 * one that hangs, reads in the platform's charset, and stops reading at the first line that is no message.
 */
final class StdioTransport implements McpClientTransport {

    /** What the SDK's HTTP transports accept. */
    private static final int MAX_MESSAGE_BYTES = 16 * 1024 * 1024;

    private final ServerProcess server;
    private final ThreadFactory threads;
    private final ExecutorService writer;
    private volatile Consumer<Throwable> onEnd = failure -> {};
    private volatile @Nullable Process process;
    private volatile @Nullable IOException notStarted;

    StdioTransport(ServerProcess server, ThreadFactory threads) {
        this.server = server;
        this.threads = threads;
        this.writer = Executors.newSingleThreadExecutor(threads);
    }

    @Override
    public void setExceptionHandler(Consumer<Throwable> handler) {
        this.onEnd = handler;
    }

    @Override
    public Mono<Void> connect(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
        try {
            Process started = server.start();
            process = started;
            threads.newThread(() -> receive(started, handler)).start();
        } catch (IOException ex) {
            notStarted = ex;
        }
        return Mono.empty();
    }

    @Override
    public Mono<Void> sendMessage(JSONRPCMessage message) {
        Process running = process;
        if (running == null) {
            return Mono.error(new ProcessExitedException("The process could not be started.", notStarted));
        }
        // A write blocks while the server does not read, and ignores interrupts.
        return Mono.create(sent -> writer.execute(() -> {
            try {
                OutputStream out = running.getOutputStream();
                out.write(McpJson.MAPPER.writeValueAsBytes(message));
                out.write('\n');
                out.flush();
                sent.success();
            } catch (IOException | RuntimeException ex) {
                sent.error(ex);
            }
        }));
    }

    @Override
    public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
        return McpJson.SDK.convertValue(data, type);
    }

    @Override
    public Mono<Void> closeGracefully() {
        return Mono.fromRunnable(this::stop);
    }

    private void stop() {
        writer.shutdown();
        server.stop();
    }

    private void receive(Process from, Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
        Exception cause = null;
        try (InputStream in = from.getInputStream()) {
            BoundedLineReader lines = new BoundedLineReader(in, MAX_MESSAGE_BYTES);
            for (String line = lines.next(); line != null; line = lines.next()) {
                JSONRPCMessage message = parse(line);
                if (message != null) {
                    handler.apply(Mono.just(message)).subscribe();
                }
            }
        } catch (IOException ex) {
            cause = ex;
        }
        onEnd.accept(server.exit(cause));
    }

    /** Servers are known to print banners and logs between their messages. */
    private @Nullable JSONRPCMessage parse(String line) {
        try {
            return McpSchema.deserializeJsonRpcMessage(McpJson.SDK, line);
        } catch (IOException | RuntimeException ex) {
            return null;
        }
    }
}
