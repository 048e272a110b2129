package dev.agenttools.internal.actuate;

import dev.agenttools.internal.engine.Tool;
import dev.agenttools.internal.redaction.Redactor;
import dev.agenttools.internal.registry.Limits;
import dev.agenttools.internal.registry.ToolCatalog;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.annotation.RegisterReflectionForBinding;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;

/** A read-only view of the registry at {@code /actuator/tools}. It shows no argument, result or caller. */
@Endpoint(id = "tools")
@RegisterReflectionForBinding({ToolDescriber.Latency.class, ToolDescriber.Setting.class, ToolDescriber.Outcome.class})
public final class ToolsEndpoint {

    private final ToolCatalog catalog;
    private final ToolDescriber describer;

    public ToolsEndpoint(ToolCatalog catalog, Redactor redactor, Limits limits) {
        this.catalog = catalog;
        this.describer = new ToolDescriber(redactor, limits);
    }

    /** Every tool with its counts and latency, sorted by name. */
    @ReadOperation
    public Map<String, Object> tools() {
        List<Map<String, Object>> tools =
                catalog.all().stream().map(describer::summary).toList();
        return OperationResponseBody.of(Map.of("tools", tools));
    }

    /** One tool with its schema, settings and last outcomes; null, which is a 404, for an unknown name. */
    @ReadOperation
    public @Nullable Map<String, Object> tool(@Selector String name) {
        Tool tool = catalog.get(name);
        return tool == null ? null : OperationResponseBody.of(describer.detail(tool));
    }
}
