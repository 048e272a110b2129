package dev.agenttools.internal.settings;

import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolConfig;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolSettings;
import dev.agenttools.internal.settings.EffectiveSettings.Level;
import dev.agenttools.internal.settings.EffectiveSettings.Origin;
import dev.agenttools.internal.support.Definitions;
import dev.agenttools.internal.support.Names;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out a tool's settings from its override, its declaration, its toolset and the global values. */
public final class SettingsResolver {

    private static final String PERMISSIONS = "permissions";

    private final Layer global;
    private final Map<String, Layer> overrides;
    private final Map<String, Layer> toolsets;
    private volatile Predicate<String> comesLater = name -> false;

    /** Checks every configured value, so that a mistake shows even if its tool only comes later. */
    public SettingsResolver(ToolConfig config) {
        this.global = Layer.of(SettingTree.valuesOf(config), Level.GLOBAL, ToolConfig.PREFIX);
        this.overrides = layers(config.overrides(), Level.OVERRIDE, ToolConfig.PREFIX + ".overrides");
        this.toolsets = layers(config.toolsets(), Level.TOOLSET, ToolConfig.PREFIX + ".toolsets");
    }

    /** Visits the settings of each override and toolset, with the key that they stand under. */
    public static void forEachLayer(ToolConfig config, BiConsumer<String, ToolSettings> visitor) {
        config.overrides().forEach((name, values) -> visitor.accept(ToolConfig.PREFIX + ".overrides." + name, values));
        config.toolsets().forEach((name, values) -> visitor.accept(ToolConfig.PREFIX + ".toolsets." + name, values));
    }

    public EffectiveSettings resolve(ToolDefinition tool, String place) {
        return merge(tool, place, overrides.get(Names.fold(tool.name())), toolsets.get(Names.fold(tool.toolset())));
    }

    /** The settings of a definition that no override or toolset applies to. */
    public EffectiveSettings resolveAlone(ToolDefinition tool) {
        return merge(tool, tool.name(), null, null);
    }

    /** Whether anything is configured for a tool of this name. */
    public boolean hasOverride(String toolName) {
        return overrides.containsKey(Names.fold(toolName));
    }

    /** Excuses the names of tools and toolsets that cannot be known yet, as those of a server that is down. */
    public void expectLater(Predicate<String> names) {
        comesLater = comesLater.or(names);
    }

    /** Whether a tool or toolset of this name is expected to be registered later. */
    public boolean isExpected(String name) {
        String folded = Names.fold(name);
        return comesLater.test(folded) || overrides.containsKey(folded) || toolsets.containsKey(folded);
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
            if (!known.contains(name) && !layer.optional() && !comesLater.test(name)) {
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
        Map<String, String> spellings = new HashMap<>();
        Map<String, Layer> layers = new HashMap<>();
        configured.forEach((name, values) -> {
            String other = spellings.putIfAbsent(Names.fold(name), name);
            if (other == null) {
                layers.put(Names.fold(name), Layer.of(SettingTree.valuesOf(values), level, prefix + "." + name));
            } else if (!values.equals(configured.get(other))) {
                // The binder gives equal values to two spellings that it takes for one, as from YAML and a variable.
                throw new InvalidToolException(
                        prefix + "." + name,
                        "It names the same as " + prefix + "." + other + ", with other values.",
                        "Put the settings under one key.");
            }
        });
        return layers;
    }

    private EffectiveSettings merge(
            ToolDefinition tool, String place, @Nullable Layer override, @Nullable Layer toolset) {
        Layer declared = Layer.of(Definitions.settingsOf(tool), Level.DECLARATION, place);
        Map<String, Origin> origins = new LinkedHashMap<>();
        Setting.ALL.forEach(
                setting -> origins.put(setting.key(), new Origin(setting.fallback(), Level.GLOBAL, "default")));
        for (Layer weakestFirst : Arrays.asList(global, toolset, declared, override)) {
            if (weakestFirst != null) {
                weakestFirst.origins().forEach(origins::replace);
            }
        }
        Origin ofToolset = toolset == null ? null : toolset.origins().get(PERMISSIONS);
        if (ofToolset != null) {
            origins.computeIfPresent(PERMISSIONS, (key, own) -> withPermissionsOf(ofToolset, own));
        }
        Map<String, @Nullable Object> values = new HashMap<>();
        origins.forEach((key, origin) -> values.put(key, withoutNone(origin.value())));
        SettingRules.reconcile(tool.name(), values, origins);
        return new EffectiveSettings(
                SettingTree.build(ToolSettings.class, values), Collections.unmodifiableMap(origins));
    }

    /** Otherwise locking a toolset would leave out just those of its tools that ask for a permission themselves. */
    private static Origin withPermissionsOf(Origin toolset, Origin own) {
        if (own.level() == Level.DECLARATION
                && withoutNone(own.value()) instanceof List<?> declared
                && !declared.isEmpty()
                && withoutNone(toolset.value()) instanceof List<?> inherited) {
            List<?> both = Stream.concat(declared.stream(), inherited.stream())
                    .distinct()
                    .toList();
            return new Origin(both, own.level(), own.place() + " and its toolset");
        }
        return own;
    }

    /** The word "none" lifts what a weaker layer says. */
    private static @Nullable Object withoutNone(@Nullable Object value) {
        if (value instanceof List<?> items && items.size() == 1 && SettingText.isNone(items.get(0))) {
            return List.of();
        }
        return SettingText.isNone(value) ? null : value;
    }
}
