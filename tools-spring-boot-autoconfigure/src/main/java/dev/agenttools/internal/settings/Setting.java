package dev.agenttools.internal.settings;

import dev.agenttools.ToolSettings;
import dev.agenttools.internal.support.Names;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;
import org.springframework.util.StringUtils;

/**
 * A setting of a tool. Each is declared once, as a component of {@link ToolSettings}; the annotation, the builder, the
 * merging of layers, the actuator and the check for unknown keys all find it there.
 *
 * @param key as it is spelled under an override, such as {@code retry.max-attempts}
 */
public record Setting(String key, Class<?> type) {

    /** All of them. {@code optional} says whether a tool has to exist, which is no setting of the tool. */
    static final List<Setting> ALL = SettingTree.typesOf(ToolSettings.class).entrySet().stream()
            .filter(entry -> !entry.getKey().equals("optional"))
            .map(entry -> new Setting(entry.getKey(), entry.getValue()))
            .toList();

    private static final Map<String, Object> DEFAULTS =
            Map.of("enabled", true, "circuit-breaker.failures", 5, "circuit-breaker.open-for", Duration.ofSeconds(30));

    private static final Map<String, Setting> BY_KEY = new HashMap<>();
    private static final Map<String, Setting> BY_ATTRIBUTE = new HashMap<>();

    static {
        ALL.forEach(setting -> BY_KEY.put(Names.fold(setting.key), setting));
        ALL.forEach(setting -> BY_ATTRIBUTE.put(Names.fold(StringUtils.unqualify(setting.key)), setting));
        BY_ATTRIBUTE.putAll(BY_KEY);
    }

    /**
     * The setting with a key, in any of its spellings.
     *
     * @throws IllegalArgumentException if there is none
     */
    public static Setting named(String key) {
        Setting setting = BY_KEY.get(Names.fold(key));
        if (setting == null) {
            List<String> nearest =
                    Names.nearest(key, ALL.stream().map(Setting::key).toList(), 1);
            throw new IllegalArgumentException(
                    "There is no setting '" + key.strip() + "'. The nearest is " + nearest.get(0) + ".");
        }
        return setting;
    }

    /** The setting that an annotation's attribute is named after, as {@code maxAttempts} is; or null. */
    public static @Nullable Setting forAttribute(String name) {
        return BY_ATTRIBUTE.get(Names.fold(name));
    }

    /**
     * Brings a value, or its text as in {@code application.yml}, to this setting's type.
     *
     * @throws IllegalArgumentException if it cannot be read
     */
    public Object read(Object given) {
        if (type == List.class && !(given instanceof String)) {
            return List.of(given instanceof Collection<?> items ? items.toArray() : ObjectUtils.toObjectArray(given));
        }
        return type.isInstance(given) ? given : SettingText.read(key, type, given.toString());
    }

    /** The value where no layer gives one and there is no global one. */
    @Nullable
    Object fallback() {
        Object given = DEFAULTS.get(key);
        return given != null ? given : type == Boolean.class ? false : type == List.class ? List.of() : null;
    }
}
