package dev.agenttools.internal.observation;

import io.micrometer.common.KeyValue;
import io.micrometer.common.KeyValues;
import io.micrometer.observation.Observation;
import org.jspecify.annotations.Nullable;

/**
 * An observation's context that keeps its tags sorted. Micrometer's own fills a map and sorts it for each handler,
 * which is a seventh of the time of a small call. Filters and handlers change the tags as they always do.
 */
final class SortedTagsContext extends Observation.Context {

    private volatile KeyValues tags;

    SortedTagsContext(KeyValues tags) {
        this.tags = tags;
    }

    @Override
    public Observation.Context addLowCardinalityKeyValue(KeyValue tag) {
        return addLowCardinalityKeyValues(KeyValues.of(tag));
    }

    @Override
    public synchronized Observation.Context addLowCardinalityKeyValues(KeyValues more) {
        tags = tags.and(more);
        return this;
    }

    @Override
    public synchronized Observation.Context removeLowCardinalityKeyValue(String key) {
        tags = KeyValues.of(
                tags.stream().filter(tag -> !tag.getKey().equals(key)).toList());
        return this;
    }

    @Override
    public KeyValues getLowCardinalityKeyValues() {
        return tags;
    }

    @Override
    public @Nullable KeyValue getLowCardinalityKeyValue(String key) {
        return tags.stream().filter(tag -> tag.getKey().equals(key)).findFirst().orElse(null);
    }
}
