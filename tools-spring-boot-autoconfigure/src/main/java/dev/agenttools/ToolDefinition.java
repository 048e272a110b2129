package dev.agenttools;

import dev.agenttools.internal.settings.Setting;
import dev.agenttools.internal.support.Definitions;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;
import tools.jackson.databind.JsonNode;

/**
 * A tool: what a model is told about it, how it is guarded, and what runs. Build one to have a tool without
 * annotations, and declare it as a bean or {@linkplain ToolRegistry#register register} it.
 *
 * <p>A definition that a {@link Toolbox} lists has its schema, and says whether the tool is read-only or idempotent
 * after the configured overrides.
 */
public final class ToolDefinition {

    private static final Pattern NAME = Pattern.compile("[a-zA-Z_][a-zA-Z0-9_-]{0,63}");
    private static final String NO_PARAMETERS =
            "{\"type\":\"object\",\"properties\":{},\"additionalProperties\":false}";

    static {
        Definitions.install(new Definitions.Access() {
            @Override
            public void setSource(Builder builder, ToolSource source) {
                builder.source = source;
            }

            @Override
            public ToolHandler<Object> handlerOf(ToolDefinition definition) {
                return Objects.requireNonNull(definition.values.handler);
            }

            @Override
            public Map<String, Object> settingsOf(ToolDefinition definition) {
                return definition.values.settings;
            }
        });
    }

    private final Builder values;

    private ToolDefinition(Builder values) {
        this.values = values;
    }

    /** Starts a definition. The name must match {@code [a-zA-Z_][a-zA-Z0-9_-]{0,63}}, as every provider accepts. */
    public static Builder builder(String name) {
        return new Builder(name);
    }

    /** The name that a model calls. */
    public String name() {
        return values.name;
    }

    /** What a model is told about the tool, or empty. */
    public String description() {
        return values.description;
    }

    /**
     * The JSON Schema of the arguments object, as JSON text.
     *
     * @throws IllegalStateException for a typed definition that was not listed by a toolbox
     */
    public String inputSchema() {
        if (values.schema != null) {
            return values.schema;
        }
        Assert.state(values.argumentType == JsonNode.class, "A typed tool's schema is built when it is registered");
        return NO_PARAMETERS;
    }

    /** The category, or empty. */
    public String category() {
        return values.category;
    }

    /** The toolset's name, or empty. */
    public String toolset() {
        return values.toolset;
    }

    /** Where the tool comes from. */
    public ToolSource source() {
        return values.source;
    }

    /** Whether the tool changes nothing. */
    public boolean readOnly() {
        return Boolean.TRUE.equals(values.settings.get("read-only"));
    }

    /** Whether the tool is declared to be safe to repeat. A read-only tool is so without saying it. */
    public boolean idempotent() {
        return Boolean.TRUE.equals(values.settings.get("idempotent"));
    }

    /** Whether a successful result is the answer for the user, as {@link AgentTool#returnDirect()} says. */
    public boolean returnDirect() {
        return Boolean.TRUE.equals(values.metadata.get(Definitions.RETURN_DIRECT));
    }

    /** The application's own facts about the tool. They are not sent to a model. */
    public Map<String, Object> metadata() {
        return Map.copyOf(values.metadata);
    }

    /** The type that the arguments object is bound to: {@link JsonNode} for a tool with a raw schema. */
    public Class<?> argumentType() {
        return values.argumentType;
    }

    /** Starts a changed copy, whose source is {@link ToolSource#MANUAL}. */
    public Builder toBuilder() {
        return new Builder(values);
    }

    @Override
    public String toString() {
        return "ToolDefinition[" + name() + "]";
    }

    /** Builds a {@link ToolDefinition}. The options mean what they do on {@link AgentTool}. */
    public static final class Builder {

        private final Map<String, Object> metadata = new LinkedHashMap<>();
        private final Map<String, Object> settings = new HashMap<>();
        private String name;
        private String description = "";
        private String category = "";
        private String toolset = "";
        private ToolSource source = ToolSource.MANUAL;
        private Class<?> argumentType = JsonNode.class;
        private @Nullable String schema;
        private @Nullable ToolHandler<Object> handler;

        private Builder(String name) {
            this.name = name;
        }

        private Builder(Builder other) {
            metadata.putAll(other.metadata);
            name = other.name;
            description = other.description;
            category = other.category;
            toolset = other.toolset;

            argumentType = other.argumentType;
            schema = other.schema;
            handler = other.handler;
            settings.putAll(other.settings);
        }

        public Builder name(String name) {
            this.name = name;
            return this;
        }

        public Builder description(String description) {
            this.description = description;
            return this;
        }

        public Builder category(String category) {
            this.category = category;
            return this;
        }

        public Builder toolset(String toolset) {
            this.toolset = toolset;
            return this;
        }

        public Builder returnDirect(boolean returnDirect) {
            return metadata(Definitions.RETURN_DIRECT, returnDirect);
        }

        public Builder metadata(String key, Object value) {
            metadata.put(key, value);
            return this;
        }

        /**
         * Sets the JSON Schema (draft-07 or 2020-12) that the arguments of a {@link JsonNode} handler are validated
         * against. Without one, such a tool takes no arguments.
         */
        public Builder parameters(String jsonSchema) {
            this.schema = jsonSchema;
            return this;
        }

        /** Sets a body that takes the arguments as JSON. */
        public Builder handler(ToolHandler<JsonNode> handler) {
            return handler(JsonNode.class, handler);
        }

        /** Sets a body that takes the arguments as a record or bean, whose schema is built at registration. */
        public <A> Builder handler(Class<A> argumentType, ToolHandler<A> handler) {
            this.argumentType = argumentType;
            this.handler = (arguments, context) -> handler.handle(argumentType.cast(arguments), context);
            return this;
        }

        /** Sets the timeout of one attempt; {@link ToolConfig#NONE} for no limit. */
        public Builder timeout(Duration timeout) {
            return setting("timeout", timeout);
        }

        /** Sets the timeout of one attempt as {@link AgentTool#timeout()} spells it. */
        public Builder timeout(String timeout) {
            return setting("timeout", timeout);
        }

        public Builder readOnly(boolean readOnly) {
            return setting("read-only", readOnly);
        }

        public Builder idempotent(boolean idempotent) {
            return setting("idempotent", idempotent);
        }

        public Builder oncePer(String... arguments) {
            return setting("once-per", List.of(arguments));
        }

        /** Runs the handler in a transaction of the application's default manager, with the journal's entry. */
        public Builder atomic(boolean atomic) {
            return setting("atomic", atomic);
        }

        public Builder maxAttempts(int maxAttempts) {
            return setting("retry.max-attempts", maxAttempts);
        }

        public Builder cacheTtl(Duration cacheTtl) {
            return setting("cache-ttl", cacheTtl);
        }

        public Builder requiresConfirmation(boolean requiresConfirmation) {
            return setting("requires-confirmation", requiresConfirmation);
        }

        public Builder confirmWhen(String condition) {
            return setting("confirm-when", condition);
        }

        public Builder untrustedOutput(boolean untrustedOutput) {
            return setting("untrusted-output", untrustedOutput);
        }

        public Builder outbound(boolean outbound) {
            return setting("outbound", outbound);
        }

        public Builder permissions(String... permissions) {
            return setting("permissions", List.of(permissions));
        }

        public Builder onTimeout(String message) {
            return setting("on-timeout", message);
        }

        public Builder onError(String message) {
            return setting("on-error", message);
        }

        /**
         * Sets any setting that can stand under {@code agent.tools.overrides}, such as {@code rate-limit}.
         *
         * @param value a value of the setting's type, or its text as in {@code application.yml}
         * @throws IllegalArgumentException if there is no such setting, or the value cannot be read
         */
        public Builder setting(String key, Object value) {
            Setting setting = Setting.named(key);
            settings.put(setting.key(), setting.read(value));
            return this;
        }

        /**
         * Builds the definition.
         *
         * @throws InvalidToolException if the name is invalid or there is no handler
         */
        public ToolDefinition build() {
            if (!NAME.matcher(name).matches()) {
                throw new InvalidToolException(
                        "Tool '" + name + "'",
                        "The name '%s' does not match %s, so providers would reject it.".formatted(name, NAME),
                        "Use up to 64 letters, digits, '_' and '-', and start with a letter or '_'.");
            }
            if (handler == null) {
                throw new InvalidToolException("Tool '" + name + "'", "It has no handler.", "Call handler(...).");
            }
            Builder frozen = new Builder(this);
            frozen.source = source;
            return new ToolDefinition(frozen);
        }
    }
}
