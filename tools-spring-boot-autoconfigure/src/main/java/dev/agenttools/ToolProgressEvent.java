package dev.agenttools;

/**
 * A running tool's {@linkplain ToolExecutionContext#progress report}. A call publishes at most one in 100 ms, and then
 * its last, in order and on a thread of the library. They come before its result and its {@link ToolCallEvent}, unless
 * a listener holds them up for more than a second. A retry may start again from zero.
 *
 * @param toolName the tool
 * @param callId the id of the {@link ToolCall}, redacted, shortened and on one line, or empty
 * @param context who the call is for
 * @param done how much is done: finite and not negative
 * @param total how much there is to do, or zero if that is not known
 * @param message redacted and at most 1,000 characters; may be empty
 */
public record ToolProgressEvent(
        String toolName, String callId, ToolExecutionContext context, double done, double total, String message) {}
