package dev.agenttools.internal.approval;

/**
 * Attached to a call that is made again for a paused run. If its request has expired it is refused, where a model's own
 * repeat would ask anew, so that the run does not pause for ever.
 */
public record Resumption(String approvalId) {}
