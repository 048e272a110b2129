package dev.agenttools.internal.media;

import dev.agenttools.ToolMedia;
import java.util.Base64;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.util.MimeTypeUtils;
import org.springframework.util.StringUtils;

/** What a value of one of the {@link MediaTypes} comes to. */
sealed interface MediaSource {

    Text TOO_LARGE = new Text("[Media left out: it is over the size limit of a result's media.]");

    /**
     * Reads the forms in which frameworks hold content: bytes, Base64, a {@code data:} URL, or the address of content,
     * which is passed on as text and never fetched.
     */
    static MediaSource of(@Nullable String mimeType, @Nullable Object data, @Nullable String name, long maxBytes) {
        String type = StringUtils.hasText(mimeType) ? mimeType : MimeTypeUtils.APPLICATION_OCTET_STREAM_VALUE;
        try {
            if (data instanceof byte[] bytes) {
                return bytes.length > maxBytes
                        ? TOO_LARGE
                        : new Content(ToolMedia.of(type, bytes).named(name));
            }
            String text = Objects.toString(data, "");
            if (text.regionMatches(true, 0, "data:", 0, "data:".length())) {
                int end = text.indexOf(";base64,");
                return end < 0
                        ? new Text(text)
                        : of(
                                text.substring("data:".length(), end),
                                text.substring(text.indexOf(',', end) + 1),
                                name,
                                maxBytes);
            }
            if (!(data instanceof String) || text.contains(":")) {
                return new Text("[Link to media, not loaded: " + text + " ]");
            }
            // Line breaks make Base64 a little longer than four characters for three bytes.
            return text.length() / 2 > maxBytes
                    ? TOO_LARGE
                    : of(type, Base64.getDecoder().decode(StringUtils.trimAllWhitespace(text)), name, maxBytes);
        } catch (IllegalArgumentException malformed) {
            return new Text("[Media left out: its MIME type or its Base64 is malformed.]");
        }
    }

    /** Media whose bytes are at hand. */
    record Content(ToolMedia media) implements MediaSource {}

    /** Text that takes the value's place. */
    record Text(String text) implements MediaSource {}
}
