package dev.agenttools.internal.ratelimit;

/** A context's attribute that names whom rate limits charge, where a caller could get a new owner at will. */
public record RateLimitOwner(String key) {}
