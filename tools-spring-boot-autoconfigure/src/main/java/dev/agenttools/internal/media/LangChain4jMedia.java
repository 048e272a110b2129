package dev.agenttools.internal.media;

import dev.langchain4j.data.audio.Audio;
import dev.langchain4j.data.image.Image;
import dev.langchain4j.data.message.AudioContent;
import dev.langchain4j.data.message.ImageContent;
import dev.langchain4j.data.message.PdfFileContent;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.data.message.VideoContent;
import dev.langchain4j.data.pdf.PdfFile;
import dev.langchain4j.data.video.Video;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads LangChain4j's contents, and the images, sounds and files inside them. */
final class LangChain4jMedia {

    private static final List<Class<?>> TYPES = List.of(
            TextContent.class,
            ImageContent.class,
            Image.class,
            AudioContent.class,
            Audio.class,
            PdfFileContent.class,
            PdfFile.class,
            VideoContent.class,
            Video.class);

    private LangChain4jMedia() {}

    static boolean isMedia(Class<?> type) {
        return TYPES.stream().anyMatch(known -> known.isAssignableFrom(type));
    }

    static MediaSource read(Object value, long maxBytes) {
        Object inner = unwrap(value);
        if (inner instanceof Image image) {
            return read(image.mimeType(), image.base64Data(), image.url(), maxBytes);
        }
        if (inner instanceof Audio audio) {
            Object data = audio.binaryData() != null ? audio.binaryData() : audio.base64Data();
            return read(audio.mimeType(), data, audio.url(), maxBytes);
        }
        if (inner instanceof PdfFile pdf) {
            return read(pdf.mimeType(), pdf.base64Data(), pdf.url(), maxBytes);
        }
        if (inner instanceof Video video) {
            return read(video.mimeType(), video.base64Data(), video.url(), maxBytes);
        }
        return new MediaSource.Text(((TextContent) inner).text());
    }

    private static MediaSource read(@Nullable String type, @Nullable Object data, @Nullable URI url, long maxBytes) {
        return MediaSource.of(type, data != null ? data : url, null, maxBytes);
    }

    private static Object unwrap(Object value) {
        if (value instanceof ImageContent content) {
            return content.image();
        }
        if (value instanceof AudioContent content) {
            return content.audio();
        }
        if (value instanceof PdfFileContent content) {
            return content.pdfFile();
        }
        return value instanceof VideoContent content ? content.video() : value;
    }
}
