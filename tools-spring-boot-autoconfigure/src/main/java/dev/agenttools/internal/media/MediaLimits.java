package dev.agenttools.internal.media;

/**
 * How much media one result may have.
 *
 * @param bytes the size of all of it together
 */
public record MediaLimits(long bytes, int count) {

    /** For text that cannot have media beside it, such as a failure's. */
    public static final MediaLimits NONE = new MediaLimits(0, 0);
}
