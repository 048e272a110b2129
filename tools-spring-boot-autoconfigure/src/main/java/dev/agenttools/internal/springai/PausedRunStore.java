package dev.agenttools.internal.springai;

import java.time.Instant;
import java.util.Optional;

/**
 * Keeps one run's bytes under each key. Every method is atomic. One that names a holder does nothing and returns false
 * unless that holder was the last to take the run and has not released it.
 */
public interface PausedRunStore {

    /** Whether the bytes leave this process. */
    boolean isShared();

    /** Adds a run that nobody holds. Returns false if the key has one, even an expired one. */
    boolean add(String key, byte[] content, Instant expiry);

    boolean contains(String key, Instant now);

    /** Gives the run to a holder, unless it has expired or another's lease still lasts. It lasts as long as the lease. */
    Optional<byte[]> take(String key, String holder, Instant now, Instant leaseEnd);

    boolean renew(String key, String holder, Instant leaseEnd);

    boolean save(String key, String holder, byte[] content, Instant expiry);

    boolean release(String key, String holder);

    boolean remove(String key, String holder);

    /** Removes a run whoever holds it, and gives its bytes. */
    Optional<byte[]> drop(String key);
}
