package dev.agenttools.autoconfigure;

import dev.agenttools.ToolConfig;
import dev.agenttools.ToolConfig.Store;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Conditions on {@code agent.tools.store}, which read it as leniently as {@link ToolConfig} does. */
final class OnStore {

    private OnStore() {}

    private static Store configured(ConditionContext context) {
        return Binder.get(context.getEnvironment())
                .bind(ToolConfig.PREFIX + ".store", Store.class)
                .orElseGet(() -> Store.LOCAL);
    }

    static final class Local implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return configured(context) == Store.LOCAL;
        }
    }

    static final class Jdbc implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return configured(context) == Store.JDBC;
        }
    }
}
