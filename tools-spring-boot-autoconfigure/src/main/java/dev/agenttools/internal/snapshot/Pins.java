package dev.agenttools.internal.snapshot;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolConfig;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolHeldBackEvent;
import dev.agenttools.ToolRegistry;
import dev.agenttools.internal.engine.Tool;
import dev.agenttools.internal.settings.EffectiveSettings;
import dev.agenttools.internal.settings.SettingText;
import dev.agenttools.internal.settings.SettingsResolver;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ResourceLoader;
import org.springframework.util.StringUtils;
import org.springframework.util.function.SingletonSupplier;

/** Compares the tools that have the setting {@code snapshot} with their file, and reports those that differ. */
public final class Pins {

    private static final Log logger = LogFactory.getLog(ToolRegistry.class);

    private final ResourceLoader resources;
    private final Consumer<ToolHeldBackEvent> events;
    private final Map<String, ToolSnapshot> files = new ConcurrentHashMap<>();
    private final SingletonSupplier<Cache<ToolDefinition, Verdict>> verdicts = SingletonSupplier.of(
            () -> Caffeine.newBuilder().weakKeys().executor(Runnable::run).build());

    /** Reads every configured file, so that a mistake shows even if its tools only come later. */
    public Pins(ToolConfig config, ResourceLoader resources, Consumer<ToolHeldBackEvent> events) {
        this.resources = resources;
        this.events = events;
        SettingsResolver.forEachLayer(config, (place, settings) -> {
            String location = settings.snapshot();
            if (StringUtils.hasText(location) && !SettingText.isNone(location)) {
                file(location, place + ".snapshot");
            }
        });
    }

    /**
     * Compares a tool that is about to be registered.
     *
     * @throws InvalidToolException if its file cannot be read
     */
    public void check(ToolDefinition tool, EffectiveSettings settings) {
        verdictOf(tool, settings);
    }

    public boolean holdsBack(Tool tool) {
        Verdict verdict = verdictOf(tool.definition(), tool.settings());
        return verdict != null && !verdict.differences().isEmpty();
    }

    /** Tells of a tool that is held back, once for each of its definitions. */
    public void report(Tool tool) {
        Verdict verdict = verdictOf(tool.definition(), tool.settings());
        if (verdict != null
                && !verdict.differences().isEmpty()
                && !verdict.reported().getAndSet(true)) {
            logger.warn("Tool '" + tool.name() + "' is held back, because it differs from its snapshot "
                    + tool.settings().values().snapshot() + ".");
            events.accept(new ToolHeldBackEvent(tool.name(), tool.definition().toolset(), verdict.differences()));
        }
    }

    private @Nullable Verdict verdictOf(ToolDefinition tool, EffectiveSettings settings) {
        String location = settings.values().snapshot();
        return location == null
                ? null
                : verdicts.obtain()
                        .get(
                                tool,
                                same -> new Verdict(
                                        file(
                                                        location,
                                                        settings.originOf("snapshot")
                                                                .place())
                                                .differencesTo(tool),
                                        new AtomicBoolean()));
    }

    private ToolSnapshot file(String location, String place) {
        return files.computeIfAbsent(location.strip(), stripped -> {
            try {
                return ToolSnapshot.read(resources.getResource(stripped).getContentAsString(StandardCharsets.UTF_8));
            } catch (IOException | IllegalArgumentException ex) {
                throw new InvalidToolException(
                        place,
                        "The snapshot '" + stripped + "' cannot be read. " + ex.getMessage(),
                        "Write the file with Toolbox.snapshot() or the test kit, and name it as classpath:... or file:...",
                        ex);
            }
        });
    }

    private record Verdict(List<String> differences, AtomicBoolean reported) {}
}
