package dev.agenttools.internal.settings;

import dev.agenttools.internal.settings.EffectiveSettings.Level;
import dev.agenttools.internal.settings.EffectiveSettings.Origin;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/**
 * What one place sets for a tool.
 *
 * @param origins the settings that it gives, by key
 * @param optional whether its tool or toolset may be missing at start-up
 */
record Layer(String place, Map<String, Origin> origins, boolean optional) {

    /** Reads and checks the values. A blank one is unset, as when a variable is missing. */
    static Layer of(Map<String, ? extends @Nullable Object> values, Level level, String place) {
        Map<String, Origin> origins = new HashMap<>();
        values.forEach((key, given) -> {
            Object value = given instanceof List<?> items ? withoutBlanks(items) : given;
            String keyPlace = level == Level.DECLARATION ? place : place + "." + key;
            SettingRules.check(key, value, keyPlace);
            boolean unset = ObjectUtils.isEmpty(value) || (value instanceof String text && text.isBlank());
            if (!unset || level == Level.GLOBAL) {
                origins.put(key, new Origin(value, level, keyPlace));
            }
        });
        return new Layer(place, origins, Boolean.TRUE.equals(values.get("optional")));
    }

    private static List<String> withoutBlanks(List<?> items) {
        return items.stream()
                .map(item -> Objects.toString(item, "").strip())
                .filter(item -> !item.isEmpty())
                .toList();
    }
}
