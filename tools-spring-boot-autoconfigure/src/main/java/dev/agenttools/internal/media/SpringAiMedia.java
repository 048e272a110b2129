package dev.agenttools.internal.media;

import org.springframework.ai.content.Media;

/** Reads Spring AI's {@link Media}. */
final class SpringAiMedia {

    private SpringAiMedia() {}

    static boolean isMedia(Class<?> type) {
        return Media.class.isAssignableFrom(type);
    }

    static MediaSource read(Object value, long maxBytes) {
        Media media = (Media) value;
        // Media without a name makes up a random one, which tells a model nothing.
        boolean unnamed =
                media.getName().startsWith("media-" + media.getMimeType().getSubtype() + "-");
        return MediaSource.of(
                media.getMimeType().toString(), media.getData(), unnamed ? null : media.getName(), maxBytes);
    }
}
