package dev.agenttools.internal.springai;

import java.time.Clock;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Paused runs in memory. Past its size the oldest go, since abandoned runs would otherwise fill the heap. */
public final class LocalPausedRunStore implements PausedRunStore {

    private static final Log logger = LogFactory.getLog(LocalPausedRunStore.class);
    private static final long SWEEP_PERIOD_SECONDS = 60;

    private final Map<String, Row> rows = new LinkedHashMap<>();
    private final Clock clock;
    private final long maxBytes;
    private long bytes;
    private Instant nextSweep = Instant.MIN;

    public LocalPausedRunStore(Clock clock, long maxBytes) {
        this.clock = clock;
        this.maxBytes = maxBytes;
    }

    @Override
    public boolean isShared() {
        return false;
    }

    @Override
    public synchronized boolean add(String key, byte[] content, Instant expiry) {
        if (rows.putIfAbsent(key, new Row(content, expiry)) != null) {
            return false;
        }
        grow(content.length);
        return true;
    }

    @Override
    public synchronized boolean contains(String key, Instant now) {
        Row row = rows.get(key);
        return row != null && row.isLiveAt(now);
    }

    @Override
    public synchronized Optional<byte[]> take(String key, String holder, Instant now, Instant leaseEnd) {
        Row row = rows.get(key);
        if (row == null || !row.isLiveAt(now) || row.leaseEnd.isAfter(now)) {
            return Optional.empty();
        }
        row.holder = holder;
        row.leaseEnd = leaseEnd;
        return Optional.of(row.content);
    }

    @Override
    public boolean renew(String key, String holder, Instant leaseEnd) {
        return ifHeld(key, holder, row -> row.leaseEnd = leaseEnd);
    }

    @Override
    public boolean save(String key, String holder, byte[] content, Instant expiry) {
        return ifHeld(key, holder, row -> {
            int more = content.length - row.content.length;
            row.content = content;
            row.expiry = expiry;
            grow(more);
        });
    }

    @Override
    public boolean release(String key, String holder) {
        return ifHeld(key, holder, row -> {
            row.holder = "";
            row.leaseEnd = Instant.MIN;
        });
    }

    @Override
    public boolean remove(String key, String holder) {
        return ifHeld(key, holder, row -> discard(key));
    }

    @Override
    public synchronized Optional<byte[]> drop(String key) {
        Optional<byte[]> content = Optional.ofNullable(rows.get(key)).map(row -> row.content);
        discard(key);
        sweep();
        return content;
    }

    private synchronized boolean ifHeld(String key, String holder, Consumer<Row> change) {
        Row row = rows.get(key);
        if (row == null || !row.holder.equals(holder)) {
            return false;
        }
        change.accept(row);
        return true;
    }

    private void grow(int more) {
        bytes += more;
        while (bytes > maxBytes && rows.size() > 1) {
            discard(rows.keySet().iterator().next());
            logger.warn("Paused runs have filled their share of the heap, so the oldest was removed. "
                    + "Set agent.tools.store to jdbc.");
        }
    }

    /** Each new message drops its conversation's run, so that is often enough and needs no thread. */
    private void sweep() {
        Instant now = clock.instant();
        if (now.isAfter(nextSweep)) {
            nextSweep = now.plusSeconds(SWEEP_PERIOD_SECONDS);
            rows.values().removeIf(row -> !row.isLiveAt(now));
            bytes = rows.values().stream().mapToLong(row -> row.content.length).sum();
        }
    }

    private void discard(String key) {
        Row row = rows.remove(key);
        bytes -= row == null ? 0 : row.content.length;
    }

    private static final class Row {

        private byte[] content;
        private Instant expiry;
        private String holder = "";
        private Instant leaseEnd = Instant.MIN;

        Row(byte[] content, Instant expiry) {
            this.content = content;
            this.expiry = expiry;
        }

        boolean isLiveAt(Instant now) {
            return expiry.isAfter(now) || leaseEnd.isAfter(now);
        }
    }
}
