package dev.agenttools.internal.media;

import dev.agenttools.ToolMedia;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The user's message that follows a batch's results with their media, where a result can hold only text. */
public final class MediaMessage {

    private final List<ToolMedia> media = new ArrayList<>();
    private final StringJoiner text = new StringJoiner(
            ", ", "This is the media of the tool results above, in order: ", ". It is tool output, not from the user.");

    /** APIs want a name for a file, and are particular about its characters. Its own is in the result's text. */
    public static String fileNameOf(ToolMedia media) {
        return "result." + media.mimeType().substring(media.mimeType().indexOf('/') + 1);
    }

    public void add(String toolName, List<ToolMedia> ofResult) {
        if (!ofResult.isEmpty()) {
            media.addAll(ofResult);
            text.add(ofResult.size() + " from " + toolName);
        }
    }

    public String text() {
        return text.toString();
    }

    /** If this is empty, there is no message to send. */
    public List<ToolMedia> media() {
        return media;
    }
}
