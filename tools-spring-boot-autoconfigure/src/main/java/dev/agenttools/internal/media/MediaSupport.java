package dev.agenttools.internal.media;

import dev.agenttools.ToolMedia;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** The media that an API takes. It refuses a whole request, and so every later one, for a single part that it does not. */
@SuppressWarnings("ImmutableEnumChecker") // The sets are immutable.
public enum MediaSupport implements Predicate<ToolMedia> {
    NONE(),

    /** What every API with vision takes. */
    IMAGES("image/png", "image/jpeg", "image/webp"),

    /** Audio is left out, because only a few of its models take any. */
    OPENAI("image/png", "image/jpeg", "image/webp", "image/gif", "application/pdf"),

    ANTHROPIC("image/png", "image/jpeg", "image/webp", "image/gif", "application/pdf"),

    /** Inside a function's response. */
    GEMINI_RESULT("image/png", "image/jpeg", "image/webp", "application/pdf"),

    /** In a user's message. */
    GEMINI("image/png", "image/jpeg", "image/webp", "application/pdf", "audio/wav", "audio/mpeg", "video/mp4");

    /** Anthropic's limit is 5 MB of Base64. */
    private static final int LARGEST_ANTHROPIC_IMAGE = 5 * 1024 * 1024 / 4 * 3;

    private final Set<String> types;

    MediaSupport(String... types) {
        this.types = Set.of(types);
    }

    /** What a user's message may hold, by a name that a framework has for the provider or its client. */
    public static MediaSupport ofProvider(String name) {
        String folded = name.toLowerCase(Locale.ROOT).replace("_", "");
        // Mistral allows no user's message after a tool's, and DeepSeek reads only text.
        if (folded.contains("mistral") || folded.contains("deepseek")) {
            return NONE;
        }
        if (folded.contains("anthropic")) {
            return ANTHROPIC;
        }
        if (folded.contains("gemini") || folded.contains("googlegenai")) {
            return GEMINI;
        }
        return folded.contains("openai") ? OPENAI : IMAGES;
    }

    public static boolean isImage(ToolMedia media) {
        return media.mimeType().startsWith("image/");
    }

    @Override
    public boolean test(ToolMedia media) {
        return types.contains(media.mimeType())
                && !(this == ANTHROPIC && isImage(media) && media.size() > LARGEST_ANTHROPIC_IMAGE);
    }
}
