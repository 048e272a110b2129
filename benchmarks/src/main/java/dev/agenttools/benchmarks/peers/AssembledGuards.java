package dev.agenttools.benchmarks.peers;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.timelimiter.TimeLimiter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/**
 * What a team puts around a peer's tool for the same guarantees: validation, retries, a time limit, redaction, a cut
 * and a timer. Everything that can be is built once. It carries no context to the worker, which favours the peer.
 */
final class AssembledGuards implements AutoCloseable {

    private static final int LIMIT = 16_000;

    private static final List<Pattern> SECRETS = Stream.of(
                    "(?:AKIA|ASIA)[0-9A-Z]{16}",
                    "gh[pousr]_[A-Za-z0-9]{36,}",
                    "github_pat_\\w{22,}",
                    "glpat-[\\w-]{20,}",
                    "sk-[\\w-]{20,}",
                    "sk_live_[A-Za-z0-9]{24,}",
                    "AIza[\\w-]{35}",
                    "xox[abprs]-[\\w-]{10,}",
                    "eyJ[\\w-]{8,}\\.[\\w-]{8,}\\.[\\w-]+",
                    "-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*",
                    "Bearer [\\w.~+/-]{16,}",
                    "(?i)(?:password|secret|api_key)\"?\\s*[:=]\\s*\\S+")
            .map(Pattern::compile)
            .toList();

    /** For each pattern, lower-case words of which a match has one. */
    private static final List<List<String>> KEYWORDS = List.of(
            List.of("akia", "asia"),
            List.of("ghp_", "gho_", "ghu_", "ghs_", "ghr_"),
            List.of("github_pat_"),
            List.of("glpat-"),
            List.of("sk-"),
            List.of("sk_live_"),
            List.of("aiza"),
            List.of("xox"),
            List.of("eyj"),
            List.of("-----begin"),
            List.of("bearer "),
            List.of("password", "secret", "api_key"));

    private final boolean checksKeywords;
    private final ExecutorService workers = Executors.newCachedThreadPool();
    private final TimeLimiter timeLimiter = TimeLimiter.of(Duration.ofSeconds(30));
    private final Retry retry = Retry.of(
            "tools",
            RetryConfig.custom()
                    .maxAttempts(3)
                    .intervalFunction(IntervalFunction.ofExponentialRandomBackoff(100, 2))
                    .build());
    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final Timer succeeded = meters.timer("tool.calls", "outcome", "success");
    private final Timer failed = meters.timer("tool.calls", "outcome", "error");

    /** With {@code checksKeywords}, a pattern runs only on text that has its keyword. */
    AssembledGuards(boolean checksKeywords) {
        this.checksKeywords = checksKeywords;
    }

    UnaryOperator<String> around(UnaryOperator<String> tool, String inputSchema) {
        Schema schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(inputSchema);
        schema.initializeValidators();
        return arguments -> {
            long start = System.nanoTime();
            Timer timer = failed;
            try {
                var mistakes = schema.validate(JsonMapper.shared().readTree(arguments));
                if (!mistakes.isEmpty()) {
                    return "invalid_arguments: " + mistakes;
                }
                String result = clean(retry.executeCallable(
                        () -> timeLimiter.executeFutureSupplier(() -> workers.submit(() -> tool.apply(arguments)))));
                timer = succeeded;
                return result;
            } catch (Exception ex) {
                return "execution_error";
            } finally {
                timer.record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
            }
        };
    }

    private String clean(String result) {
        String text = result;
        String lower = checksKeywords ? result.toLowerCase(Locale.ROOT) : result;
        for (int i = 0; i < SECRETS.size(); i++) {
            if (!checksKeywords || KEYWORDS.get(i).stream().anyMatch(lower::contains)) {
                text = SECRETS.get(i).matcher(text).replaceAll("[REDACTED]");
            }
        }
        return text.length() <= LIMIT ? text : text.substring(0, LIMIT) + "[truncated]";
    }

    @Override
    public void close() {
        workers.shutdown();
    }
}
