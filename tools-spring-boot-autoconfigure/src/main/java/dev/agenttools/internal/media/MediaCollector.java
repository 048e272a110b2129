package dev.agenttools.internal.media;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.agenttools.ToolMedia;
import dev.agenttools.internal.redaction.Redactor;
import java.util.ArrayList;
import java.util.List;

/** Takes the media out of one result while its text is written, redacted and within the limits. */
public final class MediaCollector {

    private static final int LONGEST_NAME = 500;

    private final MediaLimits limits;
    private final Redactor redactor;
    private final List<ToolMedia> media = new ArrayList<>();
    private long bytes;

    public MediaCollector(MediaLimits limits, Redactor redactor) {
        this.limits = limits;
        this.redactor = redactor;
    }

    /** Takes a value of one of the {@link MediaTypes}, and returns the text that stands in its place. */
    public String add(Object value) {
        boolean full = media.size() >= limits.count();
        MediaSource source = MediaTypes.read(value, full ? 0 : limits.bytes() - bytes);
        if (source instanceof MediaSource.Text text) {
            return full && text.equals(MediaSource.TOO_LARGE)
                    ? "[Media left out: a result can have no more than " + limits.count() + ".]"
                    : text.text();
        }
        ToolMedia given = ((MediaSource.Content) source).media();
        if (given.size() == 0) {
            // Providers refuse the whole request for an empty part.
            return "[Media left out: it is empty.]";
        }
        String text = given.isText() ? redactor.redact(new String(given.bytes(), UTF_8)) : null;
        ToolMedia safe = (text == null ? given : ToolMedia.of(given.mimeType(), text.getBytes(UTF_8)))
                .named(given.name().map(this::safeName).orElse(null));
        if (safe.size() > limits.bytes() - bytes) {
            return MediaSource.TOO_LARGE.text();
        }
        media.add(safe);
        bytes += safe.size();
        String label = "[Media " + media.size() + ": " + safe.mimeType() + ", " + safe.size() + " bytes"
                + safe.name().map(name -> ", " + name).orElse("") + "]";
        return text == null ? label : label + "\n" + text;
    }

    public List<ToolMedia> media() {
        return List.copyOf(media);
    }

    private String safeName(String name) {
        return name.length() > LONGEST_NAME ? "" : redactor.redact(name).replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
    }
}
