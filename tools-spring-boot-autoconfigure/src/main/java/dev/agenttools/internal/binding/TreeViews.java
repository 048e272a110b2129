package dev.agenttools.internal.binding;

import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Shows a JSON tree as read-only maps, lists and scalars. A copy would double the memory of large arguments. */
final class TreeViews {

    private TreeViews() {}

    static Map<String, @Nullable Object> asMap(JsonNode object) {
        return new AbstractMap<>() {
            @Override
            public @Nullable Object get(Object key) {
                return key instanceof String name ? valueOf(object.path(name)) : null;
            }

            @Override
            public boolean containsKey(Object key) {
                return key instanceof String name && object.has(name);
            }

            @Override
            public Set<Entry<String, @Nullable Object>> entrySet() {
                return new Entries(object);
            }
        };
    }

    private static List<@Nullable Object> asList(JsonNode array) {
        return new AbstractList<@Nullable Object>() {
            @Override
            public @Nullable Object get(int index) {
                return valueOf(array.get(Objects.checkIndex(index, array.size())));
            }

            @Override
            public int size() {
                return array.size();
            }
        };
    }

    private static @Nullable Object valueOf(JsonNode node) {
        return switch (node.getNodeType()) {
            case OBJECT -> asMap(node);
            case ARRAY -> asList(node);
            case STRING -> node.stringValue();
            case NUMBER -> node.numberValue();
            case BOOLEAN -> node.booleanValue();
            default -> null;
        };
    }

    private static final class Entries extends AbstractSet<Map.Entry<String, @Nullable Object>> {

        private final JsonNode object;

        Entries(JsonNode object) {
            this.object = object;
        }

        @Override
        public Iterator<Map.Entry<String, @Nullable Object>> iterator() {
            return object.propertyStream().map(Entries::viewOf).iterator();
        }

        private static Map.Entry<String, @Nullable Object> viewOf(Map.Entry<String, JsonNode> entry) {
            return new AbstractMap.SimpleImmutableEntry<String, @Nullable Object>(
                    entry.getKey(), valueOf(entry.getValue()));
        }

        @Override
        public int size() {
            return object.size();
        }
    }
}
