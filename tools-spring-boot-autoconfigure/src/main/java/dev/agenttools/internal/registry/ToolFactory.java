package dev.agenttools.internal.registry;

import dev.agenttools.ToolDefinition;
import dev.agenttools.internal.binding.ArgumentBinder;
import dev.agenttools.internal.binding.ArgumentBinders;
import dev.agenttools.internal.binding.BindingRules;
import dev.agenttools.internal.engine.TimeoutGuard;
import dev.agenttools.internal.engine.Tool;
import dev.agenttools.internal.engine.ToolEntry;
import dev.agenttools.internal.engine.Workers;
import dev.agenttools.internal.settings.EffectiveSettings;
import dev.agenttools.internal.settings.SettingsResolver;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Puts a tool together from its definition, and finds the mistakes in it. */
public final class ToolFactory {

    private final SettingsResolver resolver;
    private final ArgumentBinders binders;
    private final Guards guards;
    private final Workers workers;
    private final AtomicInteger abandoned = new AtomicInteger();

    public ToolFactory(SettingsResolver resolver, ArgumentBinders binders, Guards guards, Workers workers) {
        this.resolver = resolver;
        this.binders = binders;
        this.guards = guards;
        this.workers = workers;
    }

    /** Creates a tool with a binder that depends on its settings. */
    public Tool create(ToolDefinition declared, String place, Function<BindingRules, ArgumentBinder> binding) {
        EffectiveSettings settings = resolver.resolve(declared, place);
        ArgumentBinder binder = binding.apply(
                new BindingRules(declared.name(), settings.readOnly(), settings.ignoreUnknownArguments()));
        ToolDefinition definition = declared.toBuilder()
                .parameters(binder.inputSchema())
                .readOnly(settings.readOnly())
                .idempotent(settings.idempotent())
                .build();
        return new Tool(
                definition,
                place,
                settings,
                binder,
                new TimeoutGuard(workers, settings.maxConcurrent(), abandoned),
                guards.around(definition, settings, binder));
    }

    /** Creates a tool whose body is the definition's handler. */
    public ToolEntry create(ToolDefinition definition, String place) {
        return new ToolEntry.Handler(create(definition, place, rules -> binders.forDefinition(definition, rules)));
    }

    /** How many attempts, of any tool, have timed out or been cancelled and are still running. */
    public int abandoned() {
        return abandoned.get();
    }

    /** Stands in for every name that is no tool's, so that such a name never becomes a tag or holds memory. */
    Tool unknown() {
        ToolDefinition definition = ToolDefinition.builder("unknown")
                .handler((arguments, context) -> null)
                .build();
        return new Tool(
                definition,
                definition.name(),
                resolver.global(),
                binders.forDefinition(definition, new BindingRules(definition.name(), true, true)),
                new TimeoutGuard(workers, 1, abandoned),
                List::of);
    }
}
