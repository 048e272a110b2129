package dev.agenttools.internal.repair;

import dev.agenttools.internal.support.Names;
import java.util.Collection;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Takes JSON out of what models put around it: a code fence, prose, a second encoding, or repeats of itself. */
public final class Envelope {

    private static final int MAX_ENCODINGS = 3;
    private static final Pattern OPENING_FENCE = Pattern.compile(
            "[\\s\\uFEFF]*+(?://[^\\n{]*+\\n\\s*+)?+(?:(?:(?:`{1,4}+|~~~)[a-zA-Z5_]*+|<tool_call>)\\s*+)?+");

    /** Matches a sentence. Anything with a digit, a quote or an equals sign could be a part of the arguments. */
    private static final Pattern INTRODUCTION = Pattern.compile(
            "(?:\\p{L}[\\p{L}'’,]*+ [\\p{L}\\s'’,.!_`]*+:?+|\\p{Lu}\\p{Ll}++[.!]|Arguments:)\\s*+(?:`{3}[a-zA-Z5_]*+\\s*+)?+");

    /** Matches text that continues the object, as when a brace closed too early. A note in prose does not match. */
    private static final Pattern MORE_JSON = Pattern.compile(
            "^\\s*+,?+\\s*+(?:[:\"'\\[\\]\\d]|(?!Note:)[\\w-]++\\s*+[:=]\\s*+(?:[\"'\\[\\d-]|[^\\s,]*+\\s*+(?:,|$)))|}|[\"']\\s*+:");

    /** Matches a code fence that is opened and then cut off. */
    private static final Pattern OPEN_ONLY = Pattern.compile("[\\s\\uFEFF]*+(?:(?:`{3}|~~~)\\w*+|<tool_call>)\\s*+");

    /** Matches a word that is assigned a value, as in "limit=5". */
    private static final Pattern ASSIGNED =
            Pattern.compile("(?<![\\w-])([\\w-]++)(?:[\"']?+\\s*+[:=>]| ++(?:\\d|true|false))");

    private Envelope() {}

    /** Whether the text starts with the bracket, in a code fence or not. */
    public static boolean holds(String text, char bracket) {
        int start = afterFence(text);
        return start < text.length() && text.charAt(start) == bracket;
    }

    private static int afterFence(String text) {
        Matcher fence = OPENING_FENCE.matcher(text);
        return fence.lookingAt() ? fence.end() : 0;
    }

    private static boolean isClosingFence(String text) {
        return text.chars().allMatch(c -> c == '`' || c == '~' || Character.isWhitespace(c));
    }

    /** Reads a call's whole text, where nothing at all means no arguments. */
    public static JsonNode arguments(String given, Supplier<? extends Collection<String>> keys, ArgumentPath at) {
        String text = given;
        for (int i = 0; i < MAX_ENCODINGS && (holds(text, '"') || holds(text, '\'')); i++) {
            text = whole(text, at).stringValue();
        }
        String bare = text.substring(afterFence(text));
        if (bare.isEmpty() && OPEN_ONLY.matcher(text).matches()) {
            throw new InvalidInputException("the JSON is cut off; send it complete, and shorter if need be");
        }
        if (isClosingFence(bare)
                || ((bare.startsWith("null") || bare.startsWith("None")) && isClosingFence(bare.substring(4)))) {
            return JsonNodeFactory.instance.objectNode();
        }
        return object(text, keys, at);
    }

    /** Reads a text that is one value. "[draft]" could be one item as it stands, so a list's strings need quotes. */
    public static JsonNode whole(String text, ArgumentPath at) {
        return whole(text, false, at);
    }

    public static JsonNode whole(String text, boolean unquotedItems, ArgumentPath at) {
        LenientJsonReader reader = new LenientJsonReader(text, afterFence(text), unquotedItems);
        JsonNode value = reader.value(at);
        if (!isClosingFence(text.substring(reader.position()))) {
            throw new InvalidInputException("the JSON is not valid: it goes on after character " + reader.position());
        }
        return value;
    }

    /** Reads the one object in the text. */
    private static JsonNode object(String text, Supplier<? extends Collection<String>> keys, ArgumentPath at) {
        int start = text.indexOf('{');
        if (start < 0
                || !(start == afterFence(text)
                        || INTRODUCTION
                                .matcher(text.substring(0, start).strip())
                                .matches())) {
            throw new InvalidInputException("expected one JSON object, with the arguments as its keys");
        }
        JsonNode found = JsonNodeFactory.instance.objectNode();
        while (start >= 0) {
            LenientJsonReader reader = new LenientJsonReader(text, start, true);
            JsonNode object = reader.value(at);
            if (found.isEmpty()) {
                found = object;
            } else if (!object.isEmpty() && !object.equals(found)) {
                throw new InvalidInputException(
                        "there are several differing objects; send one, and make a call for each");
            }
            start = text.indexOf('{', reader.position());
            String tail = text.substring(reader.position(), start < 0 ? text.length() : start);
            if (MORE_JSON.matcher(tail).find() || setsAnotherKey(tail, keys, found)) {
                throw new InvalidInputException(
                        "the JSON is not valid: it goes on after the object ends at character " + reader.position());
            }
        }
        return found;
    }

    /** Whether prose gives a value to an argument that the object lacks, which would be lost. */
    private static boolean setsAnotherKey(String prose, Supplier<? extends Collection<String>> keys, JsonNode object) {
        Matcher assigned = ASSIGNED.matcher(prose);
        if (!assigned.find()) {
            return false;
        }
        Set<String> absent = keys.get().stream().map(Names::fold).collect(Collectors.toSet());
        object.propertyNames().forEach(name -> absent.remove(Names.fold(name)));
        return assigned.reset().results().anyMatch(word -> absent.contains(Names.fold(word.group(1))));
    }
}
