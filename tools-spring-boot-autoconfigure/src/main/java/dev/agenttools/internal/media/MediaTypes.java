package dev.agenttools.internal.media;

import dev.agenttools.ToolMedia;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** The classes that count as media. Every method is safe to call without their libraries. */
public final class MediaTypes {

    private static final boolean SPRING_AI = isPresent("org.springframework.ai.content.Media");
    private static final boolean LANGCHAIN4J = isPresent("dev.langchain4j.data.message.Content");
    private static final boolean AWT = isPresent("java.awt.image.RenderedImage");

    /** Every item of a returned list is asked about. */
    private static final ClassValue<Boolean> MEDIA = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return type == ToolMedia.class
                    || (SPRING_AI && SpringAiMedia.isMedia(type))
                    || (LANGCHAIN4J && LangChain4jMedia.isMedia(type))
                    || (AWT && Images.isImage(type));
        }
    };

    private MediaTypes() {}

    /** Whether a result's text has a label in the place of a value of this class. In JSON, that is a string. */
    public static boolean isMedia(Class<?> type) {
        return MEDIA.get(type);
    }

    /** The items of a value that is media, or a collection or array with some, and otherwise null. */
    public static @Nullable Collection<?> partsOf(Object value) {
        Collection<?> items = value instanceof Object[] array
                ? Arrays.asList(array)
                : value instanceof Collection<?> collection ? collection : List.of(value);
        for (Object item : items) {
            if (item != null && isMedia(item.getClass())) {
                return items;
            }
        }
        return null;
    }

    static MediaSource read(Object value, long maxBytes) {
        if (value instanceof ToolMedia media) {
            return media.size() > maxBytes ? MediaSource.TOO_LARGE : new MediaSource.Content(media);
        }
        if (SPRING_AI && SpringAiMedia.isMedia(value.getClass())) {
            return SpringAiMedia.read(value, maxBytes);
        }
        return LANGCHAIN4J && LangChain4jMedia.isMedia(value.getClass())
                ? LangChain4jMedia.read(value, maxBytes)
                : Images.read(value, maxBytes);
    }

    private static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, MediaTypes.class.getClassLoader());
    }
}
