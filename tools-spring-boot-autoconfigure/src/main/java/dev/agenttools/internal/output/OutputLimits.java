package dev.agenttools.internal.output;

import dev.agenttools.ToolConfig;
import dev.agenttools.internal.media.MediaLimits;
import dev.agenttools.internal.redaction.Redactor;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * How much a model gets of one result. The marker of a cut counts towards both limits.
 *
 * @param bytes the largest size in UTF-8, at least {@link #SMALLEST}
 * @param lines the most lines, or {@link Integer#MAX_VALUE} for no limit
 * @param direction which part of a longer result is kept
 * @param redactor the tool's own redactor, or null for the general one
 * @param media the limits of what goes beside the text
 */
public record OutputLimits(
        int bytes,
        int lines,
        ToolConfig.Direction direction,
        @Nullable Redactor redactor,
        MediaLimits media) {

    /** The smallest byte limit that holds the shortest marker and the shortest failure. */
    public static final int SMALLEST = 64;

    public OutputLimits {
        Assert.isTrue(bytes >= SMALLEST, "'bytes' must be at least " + SMALLEST);
        Assert.isTrue(lines >= 1, "'lines' must be at least 1");
    }

    public OutputLimits(int bytes, int lines, ToolConfig.Direction direction) {
        this(bytes, lines, direction, null, MediaLimits.NONE);
    }
}
