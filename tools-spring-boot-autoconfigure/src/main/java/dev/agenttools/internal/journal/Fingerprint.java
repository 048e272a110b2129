package dev.agenttools.internal.journal;

import dev.agenttools.internal.support.Keys;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A digest of each of a call's arguments, by name. It shows which of them differ in another call, but not their values. */
record Fingerprint(SortedMap<String, String> digests) {

    static final Fingerprint EMPTY = new Fingerprint(Collections.emptySortedMap());

    /** Stands for all keys that the tool does not declare, of which a model may send any number. */
    private static final String OTHERS = "other arguments";

    private static final int DIGEST_LENGTH = 16;

    /**
     * Digests arguments. One that is null counts as absent, so that a new optional argument changes nothing.
     *
     * @param values each argument's JSON
     */
    static Fingerprint of(Map<String, String> values, Set<String> declared, String salt, Predicate<String> hasSecret) {
        SortedMap<String, StringBuilder> texts = new TreeMap<>();
        values.forEach((name, json) -> {
            if (!json.equals("null")) {
                texts.computeIfAbsent(declared.contains(name) ? name : OTHERS, key -> new StringBuilder())
                        .append(textOf(name, json));
            }
        });
        SortedMap<String, String> digests = new TreeMap<>();
        texts.forEach((name, builder) -> {
            String text = builder.toString();
            String digest = Keys.of(salt, text);
            // Whoever reads the table could otherwise try out every PIN in a moment.
            digests.put(name, (hasSecret.test(text) ? Keys.stretch(digest, salt) : digest).substring(0, DIGEST_LENGTH));
        });
        return new Fingerprint(digests);
    }

    /** An argument as a JSON object, in which redaction sees its name. */
    static String textOf(String name, String json) {
        return "{\"" + name + "\":" + json + "}";
    }

    static Fingerprint parse(String text) {
        SortedMap<String, String> digests = new TreeMap<>();
        for (String item : text.isEmpty() ? new String[0] : text.split(" ")) {
            digests.put(
                    URLDecoder.decode(item.substring(DIGEST_LENGTH), StandardCharsets.UTF_8),
                    item.substring(0, DIGEST_LENGTH));
        }
        return new Fingerprint(digests);
    }

    List<String> differencesTo(Fingerprint other) {
        return Stream.concat(digests.keySet().stream(), other.digests.keySet().stream())
                .distinct()
                .filter(name -> !Objects.equals(digests.get(name), other.digests.get(name)))
                .toList();
    }

    /** The stored form: each digest followed by its URL-encoded name. */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(" ");
        digests.forEach((name, digest) -> text.add(digest + URLEncoder.encode(name, StandardCharsets.UTF_8)));
        return text.toString();
    }
}
