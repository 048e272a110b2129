package dev.agenttools.internal.artifact;

import java.util.List;

/** One step of a JSONPath. */
sealed interface Selector
        permits Selector.Name,
                Selector.Fields,
                Selector.Slice,
                Selector.Wildcard,
                Selector.Union,
                Selector.Descendants,
                Selector.Length,
                QueryFilter {

    /** Whether the step selects one value at most. */
    default boolean isSingular() {
        return this instanceof Name
                || this instanceof Length
                || this instanceof Fields
                || (this instanceof Slice slice && slice.isIndex());
    }

    record Name(String name) implements Selector {}

    /** Several names at the end of a path, which select one object with just those fields. */
    record Fields(List<String> names) implements Selector {}

    /** Items of an array. A negative bound counts from the end, and the upper bound is excluded. */
    record Slice(long from, long to, long step, boolean isIndex) implements Selector {

        static Slice index(long index) {
            return new Slice(index, index == -1 ? Long.MAX_VALUE : index + 1, 1, true);
        }
    }

    record Wildcard() implements Selector {}

    record Union(List<Selector> selectors) implements Selector {}

    /** Applies a selector to a value and to every value inside it. */
    record Descendants(Selector selector) implements Selector {}

    record Length() implements Selector {}
}
