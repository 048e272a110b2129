package dev.agenttools.internal.approval;

/**
 * Attached to a call by a guard ahead of confirmation, to have it confirmed.
 *
 * @param text why, in a sentence for the approver
 */
public record ConfirmationReason(String text) {}
