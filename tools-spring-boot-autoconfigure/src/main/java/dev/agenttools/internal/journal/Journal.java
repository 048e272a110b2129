package dev.agenttools.internal.journal;

import dev.agenttools.ToolConfig;
import dev.agenttools.ToolJournal;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.StoreAccess;
import dev.agenttools.internal.engine.Workers;
import dev.agenttools.internal.observation.FailureLog;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the records and guards of all tools share. */
public final class Journal {

    /** How long after its timeout a call may still report before its outcome counts as unknown. */
    static final Duration GRACE = Duration.ofSeconds(1);

    private final StoreAccess<JournalStore> access;
    private final ToolConfig.Journal settings;
    private final Supplier<Clock> clock;
    private final Workers workers;
    private final LateWrites lateWrites = new LateWrites(this);

    public Journal(
            Supplier<JournalStore> store,
            ToolConfig.Journal settings,
            Supplier<Clock> clock,
            Workers workers,
            FailureLog log) {
        this.access = new StoreAccess<>("the journal", store, log);
        this.settings = settings;
        this.clock = clock;
        this.workers = workers;
    }

    /**
     * Starts the record of a call. It costs next to nothing if the call turns out to need none.
     *
     * @param model null for a Java caller
     */
    public Recording begin(Call call, String toolName, Recording.@Nullable Model model) {
        return new Recording(this, call, toolName, model);
    }

    /**
     * The application's view.
     *
     * @param undone takes the id of each entry that is resolved as having had no effect
     */
    public ToolJournal reader(Consumer<String> undone) {
        return new JournalReader(this, undone);
    }

    StoreAccess<JournalStore> access() {
        return access;
    }

    JournalStore store() {
        return access.store().get();
    }

    LateWrites lateWrites() {
        return lateWrites;
    }

    Workers workers() {
        return workers;
    }

    FailureLog log() {
        return access.log();
    }

    long now() {
        return clock.get().millis();
    }

    /** The time before which closed rows count as gone, even if no sweep has come by yet. */
    Instant expiredBefore(boolean isOncePerKey) {
        return expiredBefore(settings, isOncePerKey, Instant.ofEpochMilli(now()));
    }

    /** A once-per key is kept for at least as long as its entry. */
    public static Instant expiredBefore(ToolConfig.Journal settings, boolean isOncePerKey, Instant now) {
        boolean longer = isOncePerKey && settings.keyRetention().compareTo(settings.retention()) > 0;
        return now.minus(longer ? settings.keyRetention() : settings.retention());
    }
}
