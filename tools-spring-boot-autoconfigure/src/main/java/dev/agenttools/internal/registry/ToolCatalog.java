package dev.agenttools.internal.registry;

import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolRegistry;
import dev.agenttools.internal.engine.Tool;
import dev.agenttools.internal.support.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** The registered tools by name. Looking one up takes no lock. */
public final class ToolCatalog {

    private static final Log logger = LogFactory.getLog(ToolRegistry.class);

    private final Map<String, Tool> byName = new ConcurrentHashMap<>();

    // The monitor keeps two spellings of one name from both getting in, and the list in step with the maps.
    private final Map<String, Tool> byFoldedName = new TreeMap<>();
    private final Map<ToolDefinition, Tool> removedMethods = new HashMap<>();
    private volatile @Nullable List<Tool> sorted;
    private volatile Runnable beforeLookup = () -> {};

    /** Sets what runs before each lookup. During start-up, that finds the tools which can be known so far. */
    public void beforeLookup(Runnable discovery) {
        this.beforeLookup = discovery;
    }

    /** Adds a tool, unless its name is taken. */
    public synchronized void add(Tool tool) {
        String name = tool.definition().name();
        Tool other = byFoldedName.putIfAbsent(Names.fold(name), tool);
        if (other != null) {
            throw new InvalidToolException(
                    tool.place(),
                    "The name '%s' is taken by tool '%s' at %s. Names must differ in more than case, '_' and '-'."
                            .formatted(name, other.name(), other.place()),
                    "Give one of them another name.");
        }
        byName.put(name, tool);
        sorted = null;
        if (tool.definition().description().isBlank()) {
            logger.warn("Tool '" + name + "' at " + tool.place()
                    + " has no description, so a model can only guess what it is for.");
        }
    }

    /** Adds a tool in place of the one with exactly its name, so that no lookup finds neither. */
    synchronized void replace(Tool tool) {
        if (byName.containsKey(tool.name())) {
            byFoldedName.remove(Names.fold(tool.name()));
        }
        add(tool);
    }

    /** The tool with exactly this name. */
    public @Nullable Tool get(String name) {
        beforeLookup.run();
        return byName.get(name);
    }

    /** All tools, sorted by name. */
    public List<Tool> all() {
        beforeLookup.run();
        List<Tool> list = sorted;
        return list != null ? list : sort();
    }

    /** The method's tool that was listed as this definition and then unregistered, if any. */
    synchronized @Nullable Tool removedAs(ToolDefinition definition) {
        return removedMethods.get(definition);
    }

    boolean remove(String name) {
        beforeLookup.run();
        synchronized (this) {
            Tool removed = byName.remove(name);
            if (removed == null) {
                return false;
            }
            if (!(removed.invoker() instanceof HandlerInvoker)) {
                removedMethods.put(removed.definition(), removed);
            }
            byFoldedName.remove(Names.fold(name));
            sorted = null;
            return true;
        }
    }

    private synchronized List<Tool> sort() {
        List<Tool> list = List.copyOf(new TreeMap<>(byName).values());
        sorted = list;
        return list;
    }
}
