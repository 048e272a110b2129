package dev.agenttools.autoconfigure;

import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolConfig;
import dev.agenttools.ToolSettings;
import dev.agenttools.internal.settings.SettingTree;
import dev.agenttools.internal.support.Names;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Holds the keys under {@code agent.tools} against {@link ToolConfig}: a misspelled guard would silently be off. */
final class UnknownKeys {

    private UnknownKeys() {}

    static void refuse(Iterable<ConfigurationPropertySource> sources) {
        for (ConfigurationPropertySource source : sources) {
            if (source instanceof IterableConfigurationPropertySource keys) {
                boolean variables = source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource;
                keys.stream().filter(ToolConfigBindHandler.ROOT::isAncestorOf).forEach(key -> {
                    if (variables) {
                        checkVariable(key, keys);
                    } else {
                        check(key, keys);
                    }
                });
            }
        }
    }

    /** Only a tool's and a toolset's are checked: a platform sets AGENT_TOOLS_PORT for a service named agent-tools. */
    private static void checkVariable(ConfigurationPropertyName key, ConfigurationPropertySource source) {
        String[] parts = spelled(key, key.getNumberOfElements()).split("\\.", 5);
        if (parts.length < 4 || !List.of("overrides", "toolsets").contains(parts[2])) {
            return;
        }
        String setting = parts.length < 5 ? "" : Names.fold(parts[4].replaceAll("\\.\\d+$|\\.", ""));
        if (keysOf(ToolSettings.class).stream()
                .noneMatch(known -> Names.fold(known.replace(".", "")).equals(setting))) {
            throw new InvalidToolException(
                    placeOf(key, List.of(source)),
                    "The variable matches no setting, so it would do nothing.",
                    "Write the tool's name without '_', as in AGENT_TOOLS_OVERRIDES_SENDMAIL_TIMEOUT, and then one of: "
                            + String.join(", ", keysOf(ToolSettings.class)) + ".");
        }
    }

    /** A key as it was written, with its file and line where those are known. */
    static String placeOf(ConfigurationPropertyName key, Iterable<? extends ConfigurationPropertySource> sources) {
        String place = spelled(key, key.getNumberOfElements());
        for (ConfigurationPropertySource source : sources) {
            ConfigurationProperty property = source.getConfigurationProperty(key);
            if (property != null && property.getOrigin() != null) {
                return place + " (" + property.getOrigin() + ")";
            }
        }
        return place;
    }

    private static void check(ConfigurationPropertyName key, ConfigurationPropertySource source) {
        ResolvableType type = ResolvableType.forClass(ToolConfig.class);
        ResolvableType group = type;
        int groupEnd = ToolConfigBindHandler.ROOT.getNumberOfElements();
        for (int i = groupEnd; i < key.getNumberOfElements(); i++) {
            ResolvableType next = step(type, key.getElement(i, Form.ORIGINAL));
            if (next == null) {
                throw unknown(key, source, group.toClass(), groupEnd);
            }
            if (Map.class.isAssignableFrom(type.toClass())) {
                group = next;
                groupEnd = i + 1;
            }
            type = next;
        }
        ConfigurationProperty property = source.getConfigurationProperty(key);
        if (type.toClass().isRecord() && property != null && !isEmpty(property.getValue())) {
            throw new InvalidToolException(
                    placeOf(key, List.of(source)),
                    "This is a group of settings, and takes no value itself.",
                    "Set one of these under it: " + String.join(", ", keysOf(type.toClass())) + ".");
        }
    }

    private static @Nullable ResolvableType step(ResolvableType type, String element) {
        if (Map.class.isAssignableFrom(type.toClass())) {
            return type.asMap().getGeneric(1);
        }
        if (Collection.class.isAssignableFrom(type.toClass())) {
            return element.chars().allMatch(Character::isDigit)
                    ? type.asCollection().getGeneric()
                    : null;
        }
        if (type.toClass().isRecord()) {
            for (RecordComponent component : type.toClass().getRecordComponents()) {
                if (Names.fold(component.getName()).equals(Names.fold(element))) {
                    return ResolvableType.forType(component.getGenericType());
                }
            }
        }
        return null;
    }

    private static InvalidToolException unknown(
            ConfigurationPropertyName key, ConfigurationPropertySource source, Class<?> group, int groupEnd) {
        String prefix = spelled(key, groupEnd) + ".";
        String rest = spelled(key, key.getNumberOfElements()).substring(prefix.length());
        String nearest = Names.nearest(rest, keysOf(group), 1).get(0);
        return new InvalidToolException(
                placeOf(key, List.of(source)),
                "There is no such setting, so it would do nothing.",
                "Correct or remove it. The nearest key is " + prefix + nearest + ".");
    }

    private static Set<String> keysOf(Class<?> group) {
        return group.isRecord() ? SettingTree.typesOf(group).keySet() : Set.of("");
    }

    private static boolean isEmpty(Object value) {
        return value instanceof Map<?, ?> map ? map.isEmpty() : value.toString().isBlank();
    }

    private static String spelled(ConfigurationPropertyName key, int elements) {
        List<String> parts = new ArrayList<>();
        for (int i = 0; i < elements; i++) {
            parts.add(key.getElement(i, Form.ORIGINAL));
        }
        return String.join(".", parts);
    }
}
