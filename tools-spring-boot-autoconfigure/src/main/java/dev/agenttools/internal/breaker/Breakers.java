package dev.agenttools.internal.breaker;

import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolSettings;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.engine.Tool;
import dev.agenttools.internal.failure.Classifiers;
import dev.agenttools.internal.settings.EffectiveSettings;
import dev.agenttools.internal.settings.EffectiveSettings.Level;
import dev.agenttools.internal.support.Names;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds each tool's circuit breaker, or finds that of its toolset. */
public final class Breakers {

    private static final List<String> KEYS =
            List.of("circuit-breaker.enabled", "circuit-breaker.failures", "circuit-breaker.open-for");

    private final Classifiers classifiers;
    private final Supplier<Clock> clock;
    private final Map<Key, BreakerGuard> breakers = new ConcurrentHashMap<>();

    public Breakers(Classifiers classifiers, Supplier<Clock> clock) {
        this.classifiers = classifiers;
        this.clock = clock;
    }

    /** The guard of a tool, or null if it has no breaker. */
    public @Nullable Guard guardFor(ToolDefinition tool, EffectiveSettings settings) {
        return breakerOf(tool, settings);
    }

    /** {@code closed}, {@code open} or {@code half_open}; null for a tool without a breaker. */
    public @Nullable String stateOf(Tool tool) {
        BreakerGuard breaker = breakerOf(tool.definition(), tool.settings());
        return breaker == null ? null : breaker.state();
    }

    /** How many of the tools' breakers have opened, and have had no success since. */
    public long countOpen(List<Tool> tools) {
        return tools.stream()
                .map(tool -> breakerOf(tool.definition(), tool.settings()))
                .filter(breaker -> breaker != null && !breaker.isClosed())
                .distinct()
                .count();
    }

    private @Nullable BreakerGuard breakerOf(ToolDefinition tool, EffectiveSettings settings) {
        ToolSettings.CircuitBreaker values = settings.values().circuitBreaker();
        if (!Boolean.TRUE.equals(values.enabled())) {
            return null;
        }
        boolean shared = KEYS.stream()
                .map(key -> settings.originOf(key).level())
                .allMatch(level -> level == Level.TOOLSET || level == Level.GLOBAL);
        Key key = new Key(shared, Names.fold(shared ? tool.toolset() : tool.name()), values);
        return breakers.computeIfAbsent(key, absent -> new BreakerGuard(key.name(), values, classifiers, clock.get()));
    }

    private record Key(boolean shared, String name, ToolSettings.CircuitBreaker settings) {}
}
