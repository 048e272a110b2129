package dev.agenttools.internal.ledger;

import dev.agenttools.internal.ledger.LedgerStore.Charge;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * The ledger of one instance, in bounded memory. When it is full it forgets the account or mark that has been idle
 * longest, but none that was used within a day: it then throws, so that calls fail closed.
 */
public final class LocalLedgerStore implements LedgerStore {

    private static final int CAPACITY = 200_000;
    private static final long LEAST_IDLE_MILLIS = Duration.ofDays(1).toMillis();
    private static final long SWEEP_MILLIS = 1_000;

    // The monitor guards all of these. A mark is an account with one charge, whose id is the tool's name.
    private final Map<String, Account> leastRecentFirst = new LinkedHashMap<>();
    private int size;
    private long nextSweep;

    @Override
    public synchronized BigDecimal charge(Charge charge, @Nullable BigDecimal limit, long now) {
        BigDecimal total = total(charge.account(), now);
        if (charge.fits(total, limit)) {
            add(charge, now);
        }
        return total;
    }

    @Override
    public synchronized BigDecimal total(String key, long now) {
        Account account = use(key, now);
        return account == null ? BigDecimal.ZERO : account.total;
    }

    @Override
    public synchronized void refund(Charge charge) {
        Account account = leastRecentFirst.get(charge.account());
        if (account != null) {
            account.remove(charge);
            if (account.charges.isEmpty()) {
                leastRecentFirst.remove(charge.account());
            }
        }
    }

    @Override
    public synchronized void refundCall(String entryId) {
        leastRecentFirst.values().stream()
                .flatMap(account -> account.charges.stream())
                .filter(charge -> charge.entryId().equals(entryId))
                .toList()
                .forEach(this::refund);
    }

    @Override
    public synchronized void mark(String key, String toolName, long expiresAt, long now) {
        Account earlier = leastRecentFirst.remove(key);
        size -= earlier == null ? 0 : earlier.charges.size();
        add(new Charge(toolName, "", key, BigDecimal.ZERO, expiresAt), now);
    }

    @Override
    public synchronized @Nullable String markOf(String key, long now) {
        Account account = use(key, now);
        return account == null ? null : account.charges.first().id();
    }

    /** An account without its expired charges, or null if it has no others. */
    private @Nullable Account use(String key, long now) {
        Account account = leastRecentFirst.remove(key);
        if (account == null || account.expire(now)) {
            return null;
        }
        account.usedAt = now;
        leastRecentFirst.put(key, account);
        return account;
    }

    private void add(Charge charge, long now) {
        if (size >= CAPACITY) {
            makeRoom(now);
        }
        Account account = leastRecentFirst.computeIfAbsent(charge.account(), key -> new Account());
        account.charges.add(charge);
        account.total = account.total.add(charge.amount());
        account.usedAt = now;
        size++;
    }

    private void makeRoom(long now) {
        if (now >= nextSweep) {
            nextSweep = now + SWEEP_MILLIS;
            leastRecentFirst.values().removeIf(account -> account.expire(now));
        }
        Iterator<Account> accounts = leastRecentFirst.values().iterator();
        while (size >= CAPACITY) {
            Account idlest = accounts.next();
            Assert.state(
                    now - idlest.usedAt >= LEAST_IDLE_MILLIS,
                    "Memory holds " + CAPACITY + " charges and marks that are in use. Set agent.tools.store to jdbc.");
            size -= idlest.charges.size();
            accounts.remove();
        }
    }

    private final class Account {

        final NavigableSet<Charge> charges =
                new TreeSet<>(Comparator.comparingLong(Charge::expiresAt).thenComparing(Charge::id));
        BigDecimal total = BigDecimal.ZERO;
        long usedAt;

        /** Removes what has expired, and tells whether nothing is left. */
        boolean expire(long now) {
            while (!charges.isEmpty() && charges.first().expiresAt() <= now) {
                remove(charges.first());
            }
            return charges.isEmpty();
        }

        void remove(Charge charge) {
            if (charges.remove(charge)) {
                total = total.subtract(charge.amount());
                size--;
            }
        }
    }
}
