package dev.agenttools.internal.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.agenttools.InvalidToolException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Protects stored values with the application's key. An encrypted value is a version byte, a random nonce, and
 * AES-256-GCM under a key that is derived for its {@code context}. That names where the value belongs, such as a row's
 * kind and id, so that it cannot be moved to another.
 */
public final class Encryption {

    /** The setting that holds the key. */
    public static final String PLACE = "agent.tools.encryption-key";

    /** What to tell someone who needs a key. */
    public static final String FIX =
            "Set " + PLACE + " to the output of 'openssl rand -base64 32', the same on all instances.";

    private static final byte VERSION = 1;
    private static final int KEY_BYTES = 32;
    private static final int NONCE_BYTES = 12;
    private static final int HEADER_BYTES = 1 + NONCE_BYTES;
    private static final int TAG_BYTES = 16;

    private final SecureRandom random = new SecureRandom();
    private final SecretKeySpec key;

    private Encryption(byte[] key) {
        this.key = new SecretKeySpec(key, "HmacSHA256");
    }

    /**
     * Reads the setting, and is empty if it is unset or blank.
     *
     * @throws InvalidToolException if it is no key
     */
    public static Optional<Encryption> of(@Nullable String base64) {
        if (base64 == null || base64.isBlank()) {
            return Optional.empty();
        }
        byte[] key;
        try {
            key = Base64.getDecoder().decode(base64.strip().replace('-', '+').replace('_', '/'));
        } catch (IllegalArgumentException ex) {
            throw new InvalidToolException(PLACE, "The key is not in Base64.", FIX);
        }
        if (key.length != KEY_BYTES) {
            throw new InvalidToolException(PLACE, "The key has " + key.length + " bytes, and needs 32.", FIX);
        }
        return Optional.of(new Encryption(key));
    }

    public byte[] encrypt(byte[] plain, String context) {
        byte[] nonce = new byte[NONCE_BYTES];
        random.nextBytes(nonce);
        ByteBuffer stored = ByteBuffer.allocate(HEADER_BYTES + plain.length + TAG_BYTES);
        stored.put(VERSION).put(nonce);
        try {
            cipher(Cipher.ENCRYPT_MODE, stored.array(), context).doFinal(ByteBuffer.wrap(plain), stored);
            return stored.array();
        } catch (GeneralSecurityException ex) {
            throw new IllegalStateException(ex);
        }
    }

    /** The plain value. It is empty if that was encrypted with another key or context, or has been altered. */
    public Optional<byte[]> decrypt(byte[] stored, String context) {
        if (stored.length < HEADER_BYTES + TAG_BYTES || stored[0] != VERSION) {
            return Optional.empty();
        }
        try {
            return Optional.of(cipher(Cipher.DECRYPT_MODE, stored, context)
                    .doFinal(stored, HEADER_BYTES, stored.length - HEADER_BYTES));
        } catch (AEADBadTagException ex) {
            return Optional.empty();
        } catch (GeneralSecurityException ex) {
            throw new IllegalStateException(ex);
        }
    }

    /** 32 bytes that stand for a text, and against which nobody without the key can check a guess. */
    public byte[] digest(String text) {
        return derive("digest", text);
    }

    private Cipher cipher(int mode, byte[] header, String context) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(
                mode,
                new SecretKeySpec(derive("encryption", context), "AES"),
                new GCMParameterSpec(TAG_BYTES * Byte.SIZE, header, 1, NONCE_BYTES));
        return cipher;
    }

    private byte[] derive(String purpose, String text) {
        try {
            Mac mac = Mac.getInstance(key.getAlgorithm());
            mac.init(key);
            return mac.doFinal(Keys.of(purpose, text).getBytes(UTF_8));
        } catch (GeneralSecurityException ex) {
            throw new IllegalStateException(ex);
        }
    }
}
