package dev.agenttools.internal.settings;

import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolConfig;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolSettings;
import dev.agenttools.internal.settings.EffectiveSettings.Level;
import dev.agenttools.internal.settings.EffectiveSettings.Origin;
import dev.agenttools.internal.support.Names;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Works out a tool's settings from its override, its declaration, its toolset and the global values. */
public final class SettingsResolver {

    private static final String OVERRIDES = ToolConfig.PREFIX + ".overrides";
    private static final String TOOLSETS = ToolConfig.PREFIX + ".toolsets";

    private final ToolConfig config;
    private final Map<String, Layer> overrides;
    private final Map<String, Layer> toolsets;
    private volatile Predicate<String> comesLater = name -> false;

    /** Checks every configured value, so that a mistake shows even if its tool only comes later. */
    public SettingsResolver(ToolConfig config) {
        this.config = config;
        this.overrides = layers(config.overrides(), Level.OVERRIDE, OVERRIDES);
        this.toolsets = layers(config.toolsets(), Level.TOOLSET, TOOLSETS);
        SettingsRules.checkGlobal(config);
        global();
        overrides.values().forEach(layer -> merge(List.of(layer)));
        toolsets.values().forEach(layer -> merge(List.of(layer)));
    }

    /** The settings where nothing but the global values applies. */
    public EffectiveSettings global() {
        return merge(List.of());
    }

    public EffectiveSettings resolve(ToolDefinition tool, String place) {
        List<Layer> layers = new ArrayList<>();
        layers.add(overrides.get(Names.fold(tool.name())));
        layers.add(new Layer(tool.settings(), Level.DECLARATION, place));
        layers.add(toolsets.get(Names.fold(tool.toolset())));
        layers.removeIf(Objects::isNull);
        EffectiveSettings settings = merge(layers);
        SettingsRules.checkRepeats(tool.name(), settings);
        return settings;
    }

    /** Whether anything is configured for a tool of this name. */
    public boolean hasOverride(String toolName) {
        return overrides.containsKey(Names.fold(toolName));
    }

    /** Excuses the names of tools and toolsets that cannot be known yet, as those of a server that is down. */
    public void expectLater(Predicate<String> names) {
        comesLater = names;
    }

    /** Refuses settings for a tool or toolset that does not exist, since they are most likely misspelled. */
    public void checkEachIsUsed(List<ToolDefinition> tools) {
        checkEachIsUsed(
                overrides, "tool", tools.stream().map(ToolDefinition::name).toList());
        checkEachIsUsed(
                toolsets, "toolset", tools.stream().map(ToolDefinition::toolset).toList());
    }

    private void checkEachIsUsed(Map<String, Layer> layers, String kind, Collection<String> names) {
        Set<String> known = names.stream().map(Names::fold).collect(Collectors.toSet());
        layers.forEach((name, layer) -> {
            if (!known.contains(name) && !layer.values().optional() && !comesLater.test(name)) {
                Set<String> candidates = new TreeSet<>(names);
                candidates.remove("");
                List<String> nearest = Names.nearest(name, candidates, 3);
                throw new InvalidToolException(
                        layer.place(),
                        "There is no " + kind + " of that name, so these settings would do nothing.",
                        (nearest.isEmpty()
                                        ? "Remove them"
                                        : "Correct the name (nearest: " + String.join(", ", nearest) + ")")
                                + ", or add 'optional: true' if the " + kind + " is registered later.");
            }
        });
    }

    private static Map<String, Layer> layers(Map<String, ToolSettings> configured, Level level, String prefix) {
        Map<String, Layer> layers = new HashMap<>();
        configured.forEach((name, values) -> {
            Layer other = layers.putIfAbsent(Names.fold(name), new Layer(values, level, prefix + "." + name));
            // The binder gives equal values to two spellings that it takes for one, as from YAML and a variable.
            if (other != null && !other.values().equals(values)) {
                throw new InvalidToolException(
                        prefix + "." + name,
                        "It names the same as " + other.place() + ", with other values.",
                        "Put the settings under one key.");
            }
        });
        return layers;
    }

    private EffectiveSettings merge(List<Layer> layers) {
        Merge m = new Merge(layers, new LinkedHashMap<>());
        Duration timeout = m.first("timeout", ToolSettings::timeout, config.timeout());
        ToolConfig.TimeoutMode mode = m.first("timeout-mode", ToolSettings::timeoutMode, config.timeoutMode());
        boolean readOnly = m.flag("read-only", ToolSettings::readOnly);
        boolean idempotent = m.flag("idempotent", ToolSettings::idempotent);
        boolean repeatable = readOnly || idempotent;
        ToolConfig.Retry retry = config.retry();
        int maxAttempts = m.first("retry.max-attempts", s -> s.retry().maxAttempts(), retry.maxAttempts());
        Duration cacheTtl = m.firstOrNull("cache-ttl", ToolSettings::cacheTtl, null);
        // A hit would skip an idempotent write that is due again, so only the tool itself can ask for that.
        boolean cacheable = readOnly || (idempotent && m.levelOf("cache-ttl") != Level.TOOLSET);
        boolean cached = cacheable && cacheTtl != null && SettingsRules.asksForCaching(cacheTtl);
        ToolConfig.Output output = config.output();
        return new EffectiveSettings(
                timeout,
                mode,
                new ToolConfig.Retry(
                        repeatable ? maxAttempts : 1,
                        m.first("retry.initial-delay", s -> s.retry().initialDelay(), retry.initialDelay()),
                        m.first("retry.multiplier", s -> s.retry().multiplier(), retry.multiplier()),
                        m.first("retry.max-delay", s -> s.retry().maxDelay(), retry.maxDelay())),
                m.first("max-concurrent", ToolSettings::maxConcurrent, config.maxConcurrent()),
                new ToolConfig.Output(
                        m.first("output.limit", s -> s.output().limit(), output.limit()),
                        m.firstOrNull("output.max-lines", s -> s.output().maxLines(), output.maxLines()),
                        m.first("output.direction", s -> s.output().direction(), output.direction()),
                        output.streamCap()),
                readOnly,
                idempotent,
                cached ? cacheTtl : null,
                m.flag("cache-shared", ToolSettings::cacheShared),
                m.text("rate-limit", ToolSettings::rateLimit),
                m.flag("requires-confirmation", ToolSettings::requiresConfirmation),
                m.text("confirm-when", ToolSettings::confirmWhen),
                m.permissions(),
                m.text("on-timeout", ToolSettings::onTimeout),
                m.text("on-error", ToolSettings::onError),
                m.flag("ignore-unknown-arguments", ToolSettings::ignoreUnknownArguments),
                Collections.unmodifiableMap(m.origins()));
    }

    private record Layer(ToolSettings values, Level level, String place) {}

    /** Takes each setting from the first layer that has it, checks it, and notes where it came from. */
    private record Merge(List<Layer> layers, Map<String, Origin> origins) {

        <T> T first(String key, Function<ToolSettings, @Nullable T> read, T global) {
            T value = firstOrNull(key, read, global);
            return value != null ? value : global;
        }

        Level levelOf(String key) {
            return Objects.requireNonNull(origins.get(key)).level();
        }

        boolean flag(String key, Function<ToolSettings, @Nullable Boolean> read) {
            return first(key, read, false);
        }

        /** A blank is unset, as when a variable is missing. Only "none" lifts what a weaker layer says. */
        @Nullable
        String text(String key, Function<ToolSettings, @Nullable String> read) {
            String text =
                    firstOrNull(key, layer -> StringUtils.hasText(read.apply(layer)) ? read.apply(layer) : null, null);
            return text == null || isNone(text) ? null : text;
        }

        List<String> permissions() {
            List<String> names = first("permissions", Merge::permissionsOf, List.of());
            if (names.size() == 1 && isNone(names.get(0))) {
                return List.of();
            }
            Layer last = layers.isEmpty() ? null : layers.get(layers.size() - 1);
            List<String> ofToolset =
                    last != null && last.level() == Level.TOOLSET ? permissionsOf(last.values()) : null;
            if (levelOf("permissions") != Level.DECLARATION || ofToolset == null) {
                return names;
            }
            // Otherwise locking a toolset would leave out just those of its tools that ask for a permission themselves.
            List<String> both = Stream.concat(names.stream(), ofToolset.stream().filter(name -> !isNone(name)))
                    .distinct()
                    .toList();
            origins.computeIfPresent(
                    "permissions", (key, own) -> new Origin(both, own.level(), own.place() + " and its toolset"));
            return both;
        }

        private static @Nullable List<String> permissionsOf(ToolSettings layer) {
            List<String> given = Objects.requireNonNullElse(layer.permissions(), List.of());
            List<String> names = given.stream()
                    .filter(StringUtils::hasText)
                    .map(String::strip)
                    .toList();
            return names.isEmpty() ? null : names;
        }

        private static boolean isNone(String text) {
            return text.strip().equalsIgnoreCase("none");
        }

        <T> @Nullable T firstOrNull(String key, Function<ToolSettings, @Nullable T> read, @Nullable T global) {
            for (Layer layer : layers) {
                T value = read.apply(layer.values());
                if (value != null) {
                    String place = layer.level() == Level.DECLARATION ? layer.place() : layer.place() + "." + key;
                    note(key, new Origin(value, layer.level(), place));
                    return value;
                }
            }
            note(key, new Origin(global, Level.GLOBAL, SettingsRules.globalPlace(key)));
            return global;
        }

        private void note(String key, Origin origin) {
            SettingsRules.check(key, origin.value(), origin.place());
            origins.put(key, origin);
        }
    }
}
