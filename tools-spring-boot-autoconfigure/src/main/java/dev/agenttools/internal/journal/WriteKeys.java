package dev.agenttools.internal.journal;

import dev.agenttools.ToolException;
import dev.agenttools.internal.binding.ArgumentBinder;
import dev.agenttools.internal.binding.CanonicalForm;
import dev.agenttools.internal.engine.BoundArguments;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.CallNumbers;
import dev.agenttools.internal.journal.JournalRow.Scope;
import dev.agenttools.internal.journal.WriteKey.ResultAccess;
import dev.agenttools.internal.redaction.Redactor;
import dev.agenttools.internal.repair.InvalidArgumentsException;
import dev.agenttools.internal.support.Keys;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.json.JsonMapper;

/**
 * Works out the keys of one tool's calls. Keys are stored, so the same call must give the same key in every release.
 *
 * @param oncePer the names of the once-per arguments, sorted
 * @param names all declared arguments
 * @param securesResult whether method security decides by the tool's value
 */
record WriteKeys(
        List<String> oncePer, Supplier<Set<String>> names, boolean securesResult, Redactor redactor, Journal journal) {

    private static final JsonMapper JSON = JsonMapper.shared();

    /** A late write's key holds this much of the redacted values. Its fingerprint tells the rest. */
    private static final int LONGEST_IN_KEY = 4_000;

    /** The call's key, or null if no other call is the same write. */
    @Nullable
    WriteKey of(Call call, Recording.@Nullable Model model) {
        String requestId = call.context().requestId();
        if (!oncePer.isEmpty()) {
            return byValues(call);
        }
        // A tool may well make equal calls on purpose. Its own key protects them.
        boolean covered = call.parent() != null
                && !call.parent().call().settings().readOnly()
                && Objects.equals(requestId, call.parent().call().context().requestId());
        return requestId == null || covered ? null : byRequest(call, requestId, model);
    }

    /** What gives the key under which a call is known after a timeout, or null if it is not. */
    @Nullable
    Supplier<WriteKey> lateOf(Call call, Recording.@Nullable Model model) {
        if (model == null
                || call.settings().idempotent()
                || call.context().owner().isEmpty()) {
            return null;
        }
        String json = call.arguments().canonicalJson(CanonicalForm.BY_MEANING);
        return SingletonSupplier.of(() -> {
            String conversation = Objects.requireNonNullElse(call.context().conversationId(), "");
            String digest = Keys.of(
                    "late",
                    Keys.of(call.context()),
                    conversation,
                    call.toolName(),
                    call.arguments().injected(),
                    journal.log().excerpt(json, LONGEST_IN_KEY));
            return key(
                    call,
                    digest,
                    Scope.LATE,
                    SingletonSupplier.of(() -> fingerprint(split(json), digest))::obtain,
                    () -> {});
        })::obtain;
    }

    private WriteKey byValues(Call call) {
        Map<String, String> values = split(call.arguments().canonicalJson(CanonicalForm.BY_MEANING));
        boolean perOwner = Boolean.TRUE.equals(call.settings().values().oncePerOwner());
        List<String> parts = new ArrayList<>(List.of(
                "once",
                call.toolName(),
                Objects.requireNonNullElse(call.context().tenantId(), ""),
                perOwner ? call.context().owner().orElse("") : ""));
        boolean named = false;
        for (String name : oncePer) {
            String json = Objects.requireNonNullElse(values.remove(name), "null");
            named |= !json.equals("null")
                    && !(json.startsWith("\"")
                            && json.substring(1, json.length() - 1).isBlank());
            parts.add(json);
        }
        if (!named) {
            // All such calls would be one write, and every one but the first would be lost.
            throw new InvalidArgumentsException(
                    "Tool " + call.toolName() + " did not run. Call it again with a value for "
                            + String.join(" or ", oncePer) + ".",
                    oncePer,
                    null);
        }
        String digest = Keys.of(parts.toArray(String[]::new));
        Fingerprint others = fingerprint(values, digest);
        return key(call, digest, Scope.ONCE, () -> others, () -> {});
    }

    private WriteKey byRequest(Call call, String requestId, Recording.@Nullable Model model) {
        String json = call.arguments().canonicalJson(CanonicalForm.BY_MEANING);
        String request = Keys.of(
                "request",
                Keys.of(call.context()),
                requestId,
                call.toolName(),
                call.arguments().injected());
        String equal = Keys.of(request, fingerprint(split(json), request).toString());
        if (model == null) {
            return key(call, Keys.of(equal, "0"), Scope.REQUEST, () -> Fingerprint.EMPTY, () -> {});
        }
        CallNumbers numbers = model.batch().numbers();
        int number = numbers.take(
                equal,
                earlier ->
                        earlier.name().equals(call.toolName()) && means(call, earlier.arguments(), model.arguments()));
        return key(
                call,
                Keys.of(equal, Integer.toString(number)),
                Scope.REQUEST,
                () -> Fingerprint.EMPTY,
                () -> numbers.release(equal, number));
    }

    private WriteKey key(
            Call call, String digest, Scope scope, Supplier<Fingerprint> fingerprint, Runnable releaseNumber) {
        UUID value =
                new UUID(HexFormat.fromHexDigitsToLong(digest, 0, 16), HexFormat.fromHexDigitsToLong(digest, 16, 32));
        ResultAccess access = securesResult
                ? ResultAccess.NONE
                : call.renderer() == null ? ResultAccess.AS_GIVEN : ResultAccess.AS_RETURNED;
        return new WriteKey(
                value.toString(), scope, Keys.of(call.context()).substring(0, 32), fingerprint, access, releaseNumber);
    }

    /** Nobody reads a journal in memory, so its digests of secrets need not be slow. */
    private Fingerprint fingerprint(Map<String, String> values, String salt) {
        boolean shared = journal.store().reach() == JournalStore.Reach.SHARED;
        return Fingerprint.of(values, names.get(), salt, shared ? redactor : Redactor.none());
    }

    /** Whether two texts of a model bind to the same values. */
    private static boolean means(Call call, String one, String other) {
        ArgumentBinder binder = call.tool().binder();
        try {
            return one.equals(other)
                    || BoundArguments.bind(binder, one)
                            .meaning()
                            .equals(BoundArguments.bind(binder, other).meaning());
        } catch (ToolException noLongerValid) {
            return false;
        }
    }

    /** The text of each value of a JSON object, in order. */
    private static Map<String, String> split(String json) {
        Map<String, String> values = new LinkedHashMap<>();
        try (JsonParser parser = JSON.createParser(json)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return new LinkedHashMap<>(Map.of("", json));
            }
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                parser.nextToken();
                int start = (int) parser.currentTokenLocation().getCharOffset();
                parser.skipChildren().finishToken();
                values.put(name, json.substring(start, (int)
                        parser.currentLocation().getCharOffset()));
            }
        }
        return values;
    }
}
