package dev.agenttools.internal.artifact;

import org.jspecify.annotations.Nullable;

/**
 * A JSON value and its place.
 *
 * @param key the name or the {@code Long} index under which the parent has it
 * @param value a map, list, string, number, boolean or null, or a {@link StoredJson.Large}
 */
record QueryNode(
        @Nullable QueryNode parent, Object key, @Nullable Object value) {

    QueryNode child(Object childKey, @Nullable Object childValue) {
        return new QueryNode(this, childKey, childValue);
    }

    /** The same place with a value that was derived from this one. */
    QueryNode with(Object derived) {
        return new QueryNode(parent, key, derived);
    }

    String pointer() {
        return parent == null
                ? ""
                : parent.pointer() + "/" + key.toString().replace("~", "~0").replace("/", "~1");
    }
}
