package dev.agenttools.internal.springai;

import dev.agenttools.internal.output.Encoding;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Spring AI's convention for a result, on which some of its model clients rely: JSON, with plain text as a string. */
final class JsonText {

    private JsonText() {}

    static String of(String content) {
        return Encoding.JSON.encode(content);
    }

    /** The text of a JSON string, so that it is redacted and cut by its lines. Any other result stays as it is. */
    static String unquote(@Nullable String result) {
        return result != null && result.startsWith("\"") && Encoding.isJson(result)
                ? JsonMapper.shared().readValue(result, String.class)
                : String.valueOf(result);
    }
}
