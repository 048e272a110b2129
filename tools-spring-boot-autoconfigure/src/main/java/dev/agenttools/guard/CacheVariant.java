package dev.agenttools.guard;

/**
 * An attribute of a context that becomes part of the cache's key. A bridge sets it for what its framework hands to
 * tools besides the arguments, which may say whose data is meant.
 */
public record CacheVariant(Object key) {}
