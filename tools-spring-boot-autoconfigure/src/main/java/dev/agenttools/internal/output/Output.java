package dev.agenttools.internal.output;

import org.jspecify.annotations.Nullable;

/**
 * A result as a model gets it.
 *
 * @param content redacted text that is within the limits and never blank
 * @param artifactId the artifact that holds the whole text, if it was over the limits and was stored
 */
public record Output(String content, @Nullable String artifactId) {}
