package dev.agenttools.internal.format;

/** A schema in a provider's strict subset, as JSON text, and what it counts for against the provider's limits. */
record StrictSchema(String text, StrictSize size) {}
