package dev.agenttools.internal.registry;

import dev.agenttools.ToolDefinition;
import dev.agenttools.internal.binding.ArgumentBinder;
import dev.agenttools.internal.binding.ArgumentBinders;
import dev.agenttools.internal.binding.BindingRules;
import dev.agenttools.internal.engine.AttemptRunner;
import dev.agenttools.internal.engine.Capacity;
import dev.agenttools.internal.engine.Tool;
import dev.agenttools.internal.observation.ToolStats;
import dev.agenttools.internal.settings.EffectiveSettings;
import dev.agenttools.internal.settings.SettingsResolver;
import dev.agenttools.internal.support.Definitions;
import java.util.function.Function;

/** Puts a tool together from its definition, and finds the mistakes in it. */
public final class ToolFactory {

    private final SettingsResolver resolver;
    private final ArgumentBinders binders;
    private final Guards guards;

    public ToolFactory(SettingsResolver resolver, ArgumentBinders binders, Guards guards) {
        this.resolver = resolver;
        this.binders = binders;
        this.guards = guards;
    }

    /** Creates a tool whose body is the definition's handler. */
    public Tool create(ToolDefinition definition, String place) {
        return create(definition, place, rules -> binders.forDefinition(definition, rules));
    }

    /** Creates a tool with a binder of its own. */
    public Tool create(ToolDefinition declared, String place, Function<BindingRules, ArgumentBinder> binding) {
        return create(declared, place, resolver.resolve(declared, place), binding);
    }

    /** What runs the tools that this creates. */
    public AttemptRunner runner() {
        return guards.runner();
    }

    /** Stands in for every name that is no tool's, so that such a name never becomes a tag or holds memory. */
    Tool unknown() {
        ToolDefinition definition = ToolDefinition.builder("unknown")
                .readOnly(true)
                .handler((arguments, context) -> null)
                .build();
        return create(
                definition,
                definition.name(),
                resolver.resolveAlone(definition),
                rules -> binders.forDefinition(definition, rules));
    }

    private Tool create(
            ToolDefinition declared,
            String place,
            EffectiveSettings settings,
            Function<BindingRules, ArgumentBinder> binding) {
        boolean lenient = Boolean.TRUE.equals(settings.values().ignoreUnknownArguments());
        ArgumentBinder binder = binding.apply(new BindingRules(declared.name(), settings.readOnly(), lenient));
        ToolDefinition definition = Definitions.from(declared.source(), declared.toBuilder())
                .parameters(binder.inputSchema())
                .readOnly(settings.readOnly())
                .idempotent(settings.idempotent())
                .build();
        return new Tool(
                definition,
                place,
                settings,
                binder,
                new HandlerInvoker(Definitions.handlerOf(definition), guards.runner()),
                guards.around(definition, settings, binder),
                new Capacity(settings.maxConcurrent()),
                new ToolStats());
    }
}
