package dev.agenttools.autoconfigure;

import java.util.List;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.StringUtils;

/** Matches when something is to be published over MCP. A property condition cannot see a YAML list. */
final class OnExposedToolsCondition extends SpringBootCondition {

    static final String KEY = "agent.tools.mcp.expose";

    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        List<String> names = Binder.get(context.getEnvironment())
                .bind(KEY, Bindable.listOf(String.class))
                .orElseGet(List::of);
        return names.stream().anyMatch(StringUtils::hasText)
                ? ConditionOutcome.match(KEY + " names tools")
                : ConditionOutcome.noMatch(KEY + " is empty");
    }
}
