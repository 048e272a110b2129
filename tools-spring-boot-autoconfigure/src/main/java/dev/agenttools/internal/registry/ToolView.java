package dev.agenttools.internal.registry;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolConfig.Parallel;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolResult;
import dev.agenttools.ToolSource;
import dev.agenttools.Toolbox;
import dev.agenttools.internal.engine.Batch;
import dev.agenttools.internal.engine.Execution;
import dev.agenttools.internal.engine.RegistryCall;
import dev.agenttools.internal.engine.Services;
import dev.agenttools.internal.engine.Tool;
import dev.agenttools.internal.engine.ToolEntry;
import dev.agenttools.internal.engine.UnknownTool;
import dev.agenttools.internal.permission.PermissionGuard;
import dev.agenttools.internal.security.MethodSecurity;
import dev.agenttools.internal.support.Names;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tools of the catalog that pass a filter. The registry is the view that has no filter. */
class ToolView implements Toolbox {

    private static final int SUGGESTIONS = 3;

    private final ToolCatalog catalog;
    private final Services services;
    private final Supplier<Tool> unknown;
    private final Parallel parallel;
    private final Predicate<ToolEntry> filter;

    ToolView(
            ToolCatalog catalog,
            Services services,
            Supplier<Tool> unknown,
            Parallel parallel,
            Predicate<ToolEntry> filter) {
        this.catalog = catalog;
        this.services = services;
        this.unknown = unknown;
        this.parallel = parallel;
        this.filter = filter;
    }

    @Override
    public List<ToolDefinition> tools() {
        return visible().map(entry -> entry.tool().definition()).toList();
    }

    @Override
    public Optional<ToolDefinition> find(String name) {
        return Optional.ofNullable(catalog.get(name))
                .filter(filter)
                .map(entry -> entry.tool().definition());
    }

    @Override
    public ToolResult call(String name, String argumentsJson) {
        return call(name, argumentsJson, ToolExecutionContext.empty());
    }

    @Override
    public ToolResult call(String name, String argumentsJson, ToolExecutionContext context) {
        return prepare(new ToolCall("", name, argumentsJson), context).result();
    }

    @Override
    public List<ToolResult> callAll(List<ToolCall> calls, ToolExecutionContext context) {
        ToolExecutionContext caller = Execution.resolve(context);
        return Batch.run(
                calls,
                parallel,
                call -> lookUp(call.name(), caller),
                (entry, call) -> new RegistryCall(services, entry, call, caller));
    }

    @Override
    public CompletableFuture<ToolResult> callAsync(ToolCall call, ToolExecutionContext context) {
        RegistryCall prepared = prepare(call, context);
        return prepared.cancellable(prepared.start());
    }

    @Override
    public Toolbox named(String... names) {
        return matching(ToolDefinition::name, names);
    }

    @Override
    public Toolbox inCategory(String category) {
        return matching(ToolDefinition::category, category);
    }

    @Override
    public Toolbox inToolset(String toolset) {
        return matching(ToolDefinition::toolset, toolset);
    }

    @Override
    public Toolbox permittedTo(ToolExecutionContext context) {
        return narrowed(permitted(Execution.resolve(context)));
    }

    private Toolbox matching(Function<ToolDefinition, String> property, String... values) {
        Set<String> wanted = Arrays.stream(values).map(Names::fold).collect(Collectors.toSet());
        return narrowed(entry -> {
            ToolDefinition tool = entry.tool().definition();
            return tool.source() == ToolSource.BUILT_IN || wanted.contains(Names.fold(property.apply(tool)));
        });
    }

    private Toolbox narrowed(Predicate<ToolEntry> further) {
        return new ToolView(catalog, services, unknown, parallel, filter.and(further));
    }

    private RegistryCall prepare(ToolCall call, ToolExecutionContext context) {
        ToolExecutionContext caller = Execution.resolve(context);
        return new RegistryCall(services, lookUp(call.name(), caller), call, caller);
    }

    private ToolEntry lookUp(String name, ToolExecutionContext caller) {
        ToolEntry entry = catalog.get(name);
        if (entry != null && filter.test(entry)) {
            return entry;
        }
        List<String> names = visible()
                .filter(permitted(caller))
                .map(candidate -> candidate.tool().definition().name())
                .toList();
        return new UnknownTool(unknown.get(), services.log().label(name), Names.nearest(name, names, SUGGESTIONS));
    }

    private Stream<ToolEntry> visible() {
        return catalog.all().stream().filter(filter);
    }

    /** Which tools a caller may know of. */
    private static Predicate<ToolEntry> permitted(ToolExecutionContext caller) {
        MethodSecurity.Caller authenticated = MethodSecurity.callerFor(caller);
        return entry -> PermissionGuard.permits(entry.tool().settings(), caller) && !entry.deniesAlways(authenticated);
    }
}
