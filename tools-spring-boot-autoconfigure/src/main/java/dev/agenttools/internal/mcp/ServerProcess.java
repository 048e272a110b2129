package dev.agenttools.internal.mcp;

import io.modelcontextprotocol.client.transport.ServerParameters;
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
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A server that runs as a child process, once. */
final class ServerProcess {

    private static final int STDERR_LINES_KEPT = 20;
    private static final int MAX_STDERR_LINE = 10_000;

    /** The TypeScript and Python SDKs pass these on too. The Java SDK's list lacks two, and misses "Path" by its case. */
    private static final Set<String> ALSO_ON_WINDOWS = File.separatorChar == '\\'
            ? Set.of("PATH", "PATHEXT", "PROGRAMFILES", "SYSTEMDRIVE", "SYSTEMROOT")
            : Set.of();

    private final ProcessBuilder command;
    private final ThreadFactory threads;
    private final Deque<String> stderrLines = new ConcurrentLinkedDeque<>();
    private final CompletableFuture<@Nullable Void> stderrEnded = new CompletableFuture<>();
    private volatile @Nullable Process process;
    private boolean stopped;

    ServerProcess(ServerParameters server, ThreadFactory threads) {
        this.command = new ProcessBuilder(Stream.concat(Stream.of(server.getCommand()), server.getArgs().stream())
                .toList());
        // The application's environment holds its secrets. getEnv() has the SDK's short list and what is configured.
        this.command.environment().keySet().removeIf(name -> !ALSO_ON_WINDOWS.contains(name.toUpperCase(Locale.ROOT)));
        this.command.environment().putAll(server.getEnv());
        this.threads = threads;
    }

    /** The monitor keeps a process from starting after {@link #stop} has looked for one. */
    synchronized Process start() throws IOException {
        if (stopped) {
            throw new ProcessExitedException("The process was stopped before it started.", null);
        }
        Process started = command.start();
        process = started;
        threads.newThread(() -> readStderr(started.getErrorStream())).start();
        return started;
    }

    boolean hasExited() {
        Process started = process;
        return started != null && !started.isAlive();
    }

    /** A process's output ends a moment before it is known to have exited. */
    void awaitExitBriefly() {
        Process started = process;
        if (started != null) {
            started.onExit().completeOnTimeout(started, 2, TimeUnit.SECONDS).join();
        }
    }

    /** Reports the end of the process. The end of its stderr usually says why, so we wait briefly for that. */
    ProcessExitedException exit(@Nullable Throwable cause) {
        stderrEnded.completeOnTimeout(null, 200, TimeUnit.MILLISECONDS).join();
        return new ProcessExitedException(
                "The process is gone. It last wrote:\n" + String.join("\n", stderrLines), cause);
    }

    synchronized void stop() {
        stopped = true;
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
        } finally {
            stderrEnded.complete(null);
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
