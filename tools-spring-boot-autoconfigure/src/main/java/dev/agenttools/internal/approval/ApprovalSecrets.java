package dev.agenttools.internal.approval;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.internal.support.Encryption;
import dev.agenttools.internal.support.Keys;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the secrets in a call's arguments from those who can read a store.
 *
 * @param shared whether anyone else can read it
 * @param encryption null without a key
 */
record ApprovalSecrets(boolean shared, @Nullable Encryption encryption) {

    private static final String PLAIN = "plain:";
    private static final String ENCRYPTED = "encrypted:";

    /**
     * Makes a digest fit for storing. Only one that covers a secret needs a slow hash, since the rest of the arguments
     * is stored anyway.
     *
     * @param salt differs between tools and owners, and is known to every instance that gets the same call
     */
    String harden(String digest, String salt, boolean hasSecret) {
        if (!shared || !hasSecret) {
            return digest;
        }
        return encryption != null ? HexFormat.of().formatHex(encryption.digest(digest)) : Keys.stretch(digest, salt);
    }

    /** The form in which a request keeps a text, in ASCII. It is null if there is no safe one. */
    @Nullable
    String seal(String id, String text, boolean hasSecret) {
        byte[] bytes = text.getBytes(UTF_8);
        if (encryption != null) {
            return ENCRYPTED + Base64.getEncoder().encodeToString(encryption.encrypt(bytes, contextOf(id)));
        }
        return shared && hasSecret ? null : PLAIN + Base64.getEncoder().encodeToString(bytes);
    }

    String open(String id, String stored) {
        byte[] bytes = Base64.getDecoder().decode(stored.substring(stored.indexOf(':') + 1));
        Optional<byte[]> plain = stored.startsWith(PLAIN)
                ? Optional.of(bytes)
                : Optional.ofNullable(encryption).flatMap(key -> key.decrypt(bytes, contextOf(id)));
        return new String(
                plain.orElseThrow(() -> new ToolException(new ToolError(
                        ToolErrorCode.UNAVAILABLE,
                        "The approval was stored under a key that this instance does not have. All instances need the "
                                + "same " + Encryption.PLACE + "."))),
                UTF_8);
    }

    private static String contextOf(String id) {
        return "approval " + id;
    }
}
