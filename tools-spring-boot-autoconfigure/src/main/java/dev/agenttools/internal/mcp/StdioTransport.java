package dev.agenttools.internal.mcp;

import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Talks to a server that runs as a child process. The SDK's transport does not tell when the process ends, cannot stop
 * one that hangs, reads in the platform's charset, and stops reading at the first line that is no message.
 */
final class StdioTransport implements McpClientTransport {

    /** What the SDK's HTTP transports accept. */
    private static final int MAX_MESSAGE_BYTES = 16 * 1024 * 1024;

    private static final int STDERR_LINES_KEPT = 20;
    private static final int MAX_STDERR_LINE = 10_000;

    /** The TypeScript and Python SDKs pass these on too. The Java SDK's list lacks two, and misses "Path" by its case. */
    private static final Set<String> ALSO_ON_WINDOWS = File.separatorChar == '\\'
            ? Set.of("PATH", "PATHEXT", "PROGRAMFILES", "SYSTEMDRIVE", "SYSTEMROOT")
            : Set.of();

    private final ProcessBuilder command;
    private final ThreadFactory threads;
    private final ExecutorService writer;
    private final Deque<String> stderrLines = new ConcurrentLinkedDeque<>();
    private volatile Consumer<Throwable> onEnd = failure -> {};
    private volatile @Nullable Process process;
    private volatile @Nullable IOException notStarted;

    StdioTransport(ServerParameters server, ThreadFactory threads) {
        this.command = new ProcessBuilder(Stream.concat(Stream.of(server.getCommand()), server.getArgs().stream())
                .toList());
        // The application's environment holds its secrets. getEnv() has the SDK's short list and what is configured.
        this.command.environment().keySet().removeIf(name -> !ALSO_ON_WINDOWS.contains(name.toUpperCase(Locale.ROOT)));
        this.command.environment().putAll(server.getEnv());
        this.threads = threads;
        this.writer = Executors.newSingleThreadExecutor(threads);
    }

    @Override
    public void setExceptionHandler(Consumer<Throwable> handler) {
        this.onEnd = handler;
    }

    /** The monitor keeps a process from starting after {@link #stop} has looked for one. */
    @Override
    public synchronized Mono<Void> connect(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
        try {
            if (!writer.isShutdown()) {
                Process started = command.start();
                process = started;
                Thread errors = threads.newThread(() -> readStderr(started.getErrorStream()));
                errors.start();
                threads.newThread(() -> receive(started, errors, handler)).start();
            }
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

    private synchronized void stop() {
        writer.shutdown();
        Process running = process;
        if (running != null) {
            // A launcher such as npx leaves the server itself to a process of its own.
            List<ProcessHandle> all = Stream.concat(running.descendants(), Stream.of(running.toHandle()))
                    .toList();
            all.forEach(ProcessHandle::destroy);
            CompletableFuture.allOf(all.stream().map(ProcessHandle::onExit).toArray(CompletableFuture<?>[]::new))
                    .completeOnTimeout(null, 2, TimeUnit.SECONDS)
                    .join();
            all.forEach(ProcessHandle::destroyForcibly);
        }
    }

    private void receive(Process from, Thread errors, Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
        Exception cause = null;
        try (InputStream in = from.getInputStream()) {
            BoundedLineReader lines = new BoundedLineReader(in, MAX_MESSAGE_BYTES);
            for (String line = lines.next(); line != null; line = lines.next()) {
                JSONRPCMessage message = parse(line);
                if (message != null) {
                    handler.apply(Mono.just(message)).subscribe();
                }
            }
            // The end of stderr usually says why the process exited, so we wait briefly for it.
            errors.join(200);
        } catch (IOException | InterruptedException ex) {
            cause = ex;
        }
        onEnd.accept(new ProcessExitedException(
                "The process is gone. It last wrote:\n" + String.join("\n", stderrLines), cause));
    }

    /** Servers are known to print banners and logs between their messages. */
    private @Nullable JSONRPCMessage parse(String line) {
        try {
            return McpSchema.deserializeJsonRpcMessage(McpJson.SDK, line);
        } catch (IOException | RuntimeException ex) {
            return null;
        }
    }

    private void readStderr(InputStream errors) {
        try (errors) {
            BoundedLineReader lines = new BoundedLineReader(errors, MAX_STDERR_LINE);
            try {
                for (String line = lines.next(); line != null; line = lines.next()) {
                    stderrLines.add(line);
                    if (stderrLines.size() > STDERR_LINES_KEPT) {
                        stderrLines.poll();
                    }
                }
            } finally {
                // A server blocks once nobody reads what it writes.
                errors.transferTo(OutputStream.nullOutputStream());
            }
        } catch (IOException ex) {
            stderrLines.add("(the rest was not kept)");
        }
    }

    /** The process is no longer there to answer. */
    static final class ProcessExitedException extends IOException {

        private static final long serialVersionUID = 1L;

        ProcessExitedException(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }
}
