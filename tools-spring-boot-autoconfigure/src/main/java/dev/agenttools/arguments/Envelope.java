package dev.agenttools.arguments;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Takes JSON out of what models put around it: a code fence, prose, a second encoding, or repeats of itself. */
final class Envelope {

    private static final int MOST_ENCODINGS = 3;
    private static final Pattern OPENING_FENCE = Pattern.compile("[\\s\\uFEFF]*+(?:`{1,4}+[a-zA-Z5]*+\\s*+)?+");

    /** A sentence. Anything with a digit, a quote or an equals sign could be a part of the arguments. */
    private static final Pattern INTRODUCTION =
            Pattern.compile("\\p{L}[\\p{L}'’,]*+ [\\p{L}\\s'’,.!_`]*+:?+\\s*+(?:`{3}[a-zA-Z5]*+\\s*+)?+");

    /** Signs that the text after an object is more of it, as when a brace closed too early. "Note: so on" is not. */
    private static final Pattern MORE_JSON = Pattern.compile(
            "^\\s*+,?+\\s*+(?:[:\"'\\[\\]\\d]|[\\w-]++\\s*+[:=]\\s*+(?:[\"'\\[\\d-]|[^\\s,]*+\\s*+(?:,|$)))|}|[\"']\\s*+:");

    private Envelope() {}

    /** Whether the text starts with the bracket, in a code fence or not. */
    static boolean holds(String text, char bracket) {
        int start = afterFence(text);
        return start < text.length() && text.charAt(start) == bracket;
    }

    private static int afterFence(String text) {
        Matcher fence = OPENING_FENCE.matcher(text);
        return fence.lookingAt() ? fence.end() : 0;
    }

    private static boolean isClosingFence(String text) {
        return text.chars().allMatch(c -> c == '`' || Character.isWhitespace(c));
    }

    /** Reads a call's whole text, where nothing at all means no arguments. */
    static JsonNode arguments(String given, Place at) {
        String text = given;
        for (int i = 0; i < MOST_ENCODINGS && (holds(text, '"') || holds(text, '\'')); i++) {
            text = whole(text, at).stringValue();
        }
        String bare = text.substring(afterFence(text));
        if (isClosingFence(bare)
                || ((bare.startsWith("null") || bare.startsWith("None")) && isClosingFence(bare.substring(4)))) {
            return JsonNodeFactory.instance.objectNode();
        }
        return object(text, at);
    }

    /** Reads a text that is one value. "[draft]" could be one item as it stands, so a list's strings need quotes. */
    static JsonNode whole(String text, Place at) {
        LooseJson reader = new LooseJson(text, afterFence(text), false);
        JsonNode value = reader.value(at);
        if (!isClosingFence(text.substring(reader.position()))) {
            throw new Unreadable("the JSON is not valid: it goes on after character " + reader.position());
        }
        return value;
    }

    /** Reads the one object in the text. */
    static JsonNode object(String text, Place at) {
        int start = text.indexOf('{');
        if (start < 0
                || !(start == afterFence(text)
                        || INTRODUCTION
                                .matcher(text.substring(0, start).strip())
                                .matches())) {
            throw new Unreadable("expected one JSON object, with the arguments as its keys");
        }
        JsonNode found = JsonNodeFactory.instance.objectNode();
        while (start >= 0) {
            LooseJson reader = new LooseJson(text, start, true);
            JsonNode object = reader.value(at);
            if (found.isEmpty()) {
                found = object;
            } else if (!object.isEmpty() && !object.equals(found)) {
                throw new Unreadable("there are several differing objects; send one, and make a call for each");
            }
            start = text.indexOf('{', reader.position());
            if (MORE_JSON
                    .matcher(text.substring(reader.position(), start < 0 ? text.length() : start))
                    .find()) {
                throw new Unreadable(
                        "the JSON is not valid: it goes on after the object ends at character " + reader.position());
            }
        }
        return found;
    }
}
