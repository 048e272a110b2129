package dev.agenttools.internal.switches;

import java.util.Map;

/** Keeps the switches that are off. Each operation throws if the store is down. */
public interface SwitchStore {

    /** All of them, by their folded names. */
    Map<String, Switch> all();

    void put(String key, Switch off);

    /** Tells whether there was such a switch. */
    boolean remove(String key);

    /** Has an action run often enough to notice what other instances change, if there can be any. */
    default void watch(Runnable refresh) {}

    /** A tool or toolset that is off, under the name that was given for it. */
    record Switch(String name, String reason) {}
}
