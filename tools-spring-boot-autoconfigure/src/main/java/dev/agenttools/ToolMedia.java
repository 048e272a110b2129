package dev.agenttools;

import dev.agenttools.internal.support.MimeTypes;
import java.util.Arrays;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.util.MimeType;
import org.springframework.util.StringUtils;

/**
 * An image, a sound or a file in a tool's result. A tool returns it alone, in a list with text, or as a property of
 * its value, and it reaches the model in the route's own form. It is immutable.
 *
 * <p>Text, such as CSV or SVG, is redacted like any result. <b>Other media cannot be redacted</b>: a secret in a
 * screenshot or a PDF reaches the model.
 */
public final class ToolMedia {

    private final String mimeType;
    private final byte[] bytes;
    private final boolean text;
    private final @Nullable String name;

    private ToolMedia(String mimeType, byte[] bytes, boolean text, @Nullable String name) {
        this.mimeType = mimeType;
        this.bytes = bytes;
        this.text = text;
        this.name = name;
    }

    /**
     * Creates media from a copy of the bytes. Text is converted to UTF-8 from the type's {@code charset} or its byte
     * order mark. A PNG, JPEG, GIF or WebP image gets its true type, since providers refuse one that has another's.
     *
     * @param mimeType such as {@code image/png}
     * @throws IllegalArgumentException if that is no MIME type, or has a wildcard
     */
    public static ToolMedia of(String mimeType, byte[] bytes) {
        MimeType type = MimeTypes.parse(mimeType);
        boolean text = MimeTypes.isText(type, bytes);
        return new ToolMedia(
                MimeTypes.nameOf(type, bytes), text ? MimeTypes.toUtf8(type, bytes) : bytes.clone(), text, null);
    }

    /** A copy with a file name or URI, which the model is told. A blank name counts as none. */
    public ToolMedia named(@Nullable String name) {
        return new ToolMedia(mimeType, bytes, text, StringUtils.hasText(name) ? name.strip() : null);
    }

    /** The type in lower case and without parameters, such as {@code image/png}. */
    public String mimeType() {
        return mimeType;
    }

    /** A copy of the content. */
    public byte[] bytes() {
        return bytes.clone();
    }

    /** The content in Base64. */
    public String base64() {
        return Base64.getEncoder().encodeToString(bytes);
    }

    /** The number of bytes. */
    public int size() {
        return bytes.length;
    }

    /** Whether the content is text in UTF-8. {@link ToolResult#content()} then shows it too, within its limit. */
    public boolean isText() {
        return text;
    }

    /** The file name or URI, if it was given one. */
    public Optional<String> name() {
        return Optional.ofNullable(name);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ToolMedia media
                && mimeType.equals(media.mimeType)
                && Objects.equals(name, media.name)
                && Arrays.equals(bytes, media.bytes);
    }

    @Override
    public int hashCode() {
        return Objects.hash(mimeType, name, Arrays.hashCode(bytes));
    }

    /** Leaves out the content and the name, which may not be redacted. */
    @Override
    public String toString() {
        return "ToolMedia[" + mimeType + ", " + bytes.length + " bytes]";
    }
}
