package dev.agenttools.internal.switches;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolSwitches;
import dev.agenttools.ToolsChangedEvent;
import dev.agenttools.internal.engine.StoreAccess;
import dev.agenttools.internal.engine.Tool;
import dev.agenttools.internal.snapshot.Pins;
import dev.agenttools.internal.support.Names;
import dev.agenttools.internal.switches.SwitchStore.Switch;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This instance's copy of the switches. A call reads only the copy, which stays as it is while the store is down. */
public final class Switches implements ToolSwitches {

    private static final int LONGEST_REASON = 1_000;

    private final StoreAccess<SwitchStore> store;
    private final Supplier<List<Tool>> tools;
    private final Predicate<String> isExpected;
    private final Pins pins;
    private final Consumer<ToolsChangedEvent> events;

    /** Keeps a reading of the store from overwriting a later change. */
    private final Lock lock = new ReentrantLock();

    private volatile @Nullable Map<String, Switch> off;

    /**
     * Creates the switches, which are read at their first use.
     *
     * @param isExpected whether a name is of a tool or toolset that may be registered later
     */
    public Switches(
            StoreAccess<SwitchStore> store,
            Supplier<List<Tool>> tools,
            Predicate<String> isExpected,
            Pins pins,
            Consumer<ToolsChangedEvent> events) {
        this.store = store;
        this.tools = tools;
        this.isExpected = isExpected;
        this.pins = pins;
        this.events = events;
    }

    /** Reads the switches, and follows other instances from now on. */
    public void start() {
        current();
        store.store().get().watch(() -> update(before -> store.store().get().all()));
    }

    @Override
    public void disable(String name, String reason) {
        String key = Names.fold(name.strip());
        if (tools.get().stream().noneMatch(tool -> isNamed(tool, key)) && !isExpected.test(key)) {
            List<String> names =
                    tools.get().stream().flatMap(Switches::namesOf).distinct().toList();
            throw new IllegalArgumentException("There is no tool or toolset named '%s'. The nearest are %s."
                    .formatted(store.log().label(name), Names.nearest(name, names, 3)));
        }
        Switch added = new Switch(name.strip(), store.log().excerpt(reason.strip(), LONGEST_REASON));
        update(before -> store.use(switches -> {
            switches.put(key, added);
            Map<String, Switch> after = new HashMap<>(before);
            after.put(key, added);
            return after;
        }));
    }

    @Override
    public boolean enable(String name) {
        String key = Names.fold(name.strip());
        AtomicBoolean removed = new AtomicBoolean();
        update(before -> store.use(switches -> {
            removed.set(switches.remove(key));
            Map<String, Switch> after = new HashMap<>(before);
            after.remove(key);
            return after;
        }));
        return removed.get();
    }

    @Override
    public Map<String, String> disabled() {
        Map<String, String> reasons = new TreeMap<>();
        current().values().forEach(each -> reasons.put(each.name(), each.reason()));
        return Collections.unmodifiableMap(reasons);
    }

    /** Why a tool is off, which may be empty; or null if it is on. */
    public @Nullable String reasonOf(Tool tool) {
        if (Boolean.FALSE.equals(tool.settings().values().enabled())) {
            return "It is disabled in the application's settings.";
        }
        if (pins.holdsBack(tool)) {
            return "Its definition differs from the reviewed snapshot.";
        }
        Switch found = find(current(), tool);
        return found == null ? null : found.reason();
    }

    public boolean isOn(Tool tool) {
        return reasonOf(tool) == null;
    }

    /** Whether a name is that of a tool which is off, or of its toolset. */
    public boolean hides(String name) {
        String key = Names.fold(name);
        return tools.get().stream().anyMatch(tool -> isNamed(tool, key) && !isOn(tool));
    }

    /** The answer to a call of a tool that is off, or null if it is on. */
    public @Nullable ToolError refusalOf(Tool tool) {
        String reason = reasonOf(tool);
        if (reason == null) {
            return null;
        }
        String message = "Tool " + tool.name() + " is switched off, so it did not run. Do not retry; tell the user.";
        return new ToolError(ToolErrorCode.UNAVAILABLE, reason.isEmpty() ? message : message + " Reason: " + reason);
    }

    private Map<String, Switch> current() {
        Map<String, Switch> known = off;
        if (known != null) {
            return known;
        }
        // Fetching the bean can wait for the container, which must not happen under the lock.
        SwitchStore source = store.store().get();
        lock.lock();
        try {
            known = off;
            known = known != null ? known : source.all();
            off = known;
            return known;
        } finally {
            lock.unlock();
        }
    }

    private void update(UnaryOperator<Map<String, Switch>> change) {
        Map<String, Switch> before;
        Map<String, Switch> after;
        current();
        lock.lock();
        try {
            before = current();
            after = change.apply(before);
            off = after;
        } finally {
            lock.unlock();
        }
        if (!before.keySet().equals(after.keySet())) {
            tools.get().stream()
                    .filter(tool -> (find(before, tool) == null) != (find(after, tool) == null))
                    .forEach(tool -> events.accept(new ToolsChangedEvent(tool.name())));
        }
    }

    private static @Nullable Switch find(Map<String, Switch> switches, Tool tool) {
        if (switches.isEmpty()) {
            return null;
        }
        Switch own = switches.get(Names.fold(tool.name()));
        String toolset = tool.definition().toolset();
        return own != null || toolset.isEmpty() ? own : switches.get(Names.fold(toolset));
    }

    private static boolean isNamed(Tool tool, String key) {
        return namesOf(tool).map(Names::fold).anyMatch(key::equals);
    }

    private static Stream<String> namesOf(Tool tool) {
        return Stream.of(tool.name(), tool.definition().toolset()).filter(name -> !name.isEmpty());
    }
}
