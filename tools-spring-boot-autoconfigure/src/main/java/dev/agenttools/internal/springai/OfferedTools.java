package dev.agenttools.internal.springai;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.tool.ToolCallback;

/** The tools of one request, which may come from several toolboxes and from elsewhere. */
final class OfferedTools {

    private final Map<String, @Nullable Offer> byName = new HashMap<>();
    private final Predicate<String> resolvable;
    private @Nullable Offer first;

    OfferedTools(List<ToolCallback> callbacks, Predicate<String> resolvable, Supplier<Offer> nothing) {
        this.resolvable = resolvable;
        // A toolbox with no tool for this user leaves no callback to tell it by.
        first = callbacks.isEmpty() ? nothing.get() : null;
        Map<Offer, List<String>> names = new LinkedHashMap<>();
        for (ToolCallback callback : callbacks) {
            String name = callback.getToolDefinition().name();
            byName.put(name, null);
            if (callback instanceof ToolboxCallback ours) {
                names.computeIfAbsent(ours.offer(), offer -> new ArrayList<>()).add(name);
            }
        }
        for (Map.Entry<Offer, List<String>> entry : names.entrySet()) {
            // The request may have picked some of a toolbox's callbacks, and a model must not reach the rest by name.
            Offer offer = entry.getKey().narrowedTo(entry.getValue());
            entry.getValue().forEach(name -> byName.put(name, offer));
            first = first == null ? offer : first;
        }
    }

    boolean includeOurs() {
        return first != null;
    }

    /** Who answers a name, or null if Spring AI does. A toolbox also answers the names that are nobody's. */
    @Nullable
    Offer offerFor(String name) {
        return byName.containsKey(name) || resolvable.test(name) ? byName.get(name) : first;
    }
}
