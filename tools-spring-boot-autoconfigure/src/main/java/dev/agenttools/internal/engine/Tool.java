package dev.agenttools.internal.engine;

import dev.agenttools.ToolDefinition;
import dev.agenttools.internal.binding.ArgumentBinder;
import dev.agenttools.internal.observation.ToolStats;
import dev.agenttools.internal.output.OutputLimits;
import dev.agenttools.internal.settings.EffectiveSettings;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/** A tool that is ready to be called: its definition, settings and binder, its guards, and their state. */
public final class Tool {

    private final ToolDefinition definition;
    private final String place;
    private final EffectiveSettings settings;
    private final ArgumentBinder binder;
    private final OutputLimits limits;
    private final TimeoutGuard attempts;
    private final SingletonSupplier<Pipeline> pipeline;
    private final ToolStats stats = new ToolStats();

    /** The guards are fetched at the first call, because an interceptor bean may itself need the registry. */
    public Tool(
            ToolDefinition definition,
            String place,
            EffectiveSettings settings,
            ArgumentBinder binder,
            TimeoutGuard attempts,
            Supplier<List<Guard>> guards) {
        this.definition = definition;
        this.place = place;
        this.settings = settings;
        this.binder = binder;
        this.attempts = attempts;
        this.limits = new OutputLimits(
                (int) settings.output().limit().toBytes(),
                Objects.requireNonNullElse(settings.output().maxLines(), Integer.MAX_VALUE),
                settings.output().direction());
        this.pipeline = SingletonSupplier.of(() -> {
            List<Guard> list = guards.get();
            return new Pipeline(list, Chain.of(list, attempts), list.stream().anyMatch(Guard::blocks));
        });
    }

    public ToolDefinition definition() {
        return definition;
    }

    /** Where the tool is declared, for messages. */
    public String place() {
        return place;
    }

    public EffectiveSettings settings() {
        return settings;
    }

    /** Tells how many attempts are running and waiting. */
    public TimeoutGuard timeoutGuard() {
        return attempts;
    }

    public ToolStats stats() {
        return stats;
    }

    /**
     * Takes a call through the guards to the tool.
     *
     * @param target the bean that has the tool's method, if there is one
     */
    public CompletableFuture<@Nullable Object> guard(
            Call call, @Nullable Object target, @Nullable Object[] arguments, BoundBody.Code code) {
        call.attach(new BoundBody(binder, target, arguments, code));
        return pipeline.obtain().chain().proceed(call);
    }

    /** The guards ahead of the concurrency limit and the timeout, the outermost first. */
    public List<String> guardNames() {
        return pipeline.obtain().guards().stream().map(Guard::name).toList();
    }

    /** Whether a guard may wait for something on the calling thread. */
    public boolean guardsBlock() {
        return pipeline.obtain().blocks();
    }

    public ArgumentBinder binder() {
        return binder;
    }

    OutputLimits limits() {
        return limits;
    }

    private record Pipeline(List<Guard> guards, Chain chain, boolean blocks) {}
}
