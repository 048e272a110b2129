package dev.agenttools.internal.switches;

import dev.agenttools.internal.switches.SwitchStore.Switch;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The switches of one instance, until it stops. */
public final class LocalSwitchStore implements SwitchStore {

    private final Map<String, Switch> switches = new ConcurrentHashMap<>();

    @Override
    public Map<String, Switch> all() {
        return Map.copyOf(switches);
    }

    @Override
    public void put(String key, Switch off) {
        switches.put(key, off);
    }

    @Override
    public boolean remove(String key) {
        return switches.remove(key) != null;
    }
}
