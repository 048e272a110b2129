package dev.agenttools.internal.format;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.agenttools.ToolDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Turns tools' schemas into those that a provider takes. Each is worked out once, since every request needs them. */
public final class SchemaDialect {

    public static final SchemaDialect OPENAI = new SchemaDialect(ProviderQuirks::openAi, null);
    public static final SchemaDialect OPENAI_STRICT = new SchemaDialect(ProviderQuirks::openAi, StrictMode.OPENAI);
    public static final SchemaDialect ANTHROPIC = new SchemaDialect(ProviderQuirks::anthropic, null);
    public static final SchemaDialect ANTHROPIC_STRICT =
            new SchemaDialect(ProviderQuirks::anthropic, StrictMode.ANTHROPIC);
    public static final SchemaDialect GEMINI = new SchemaDialect(ProviderQuirks::gemini, null);

    private final Consumer<ObjectNode> quirks;
    private final @Nullable StrictMode mode;
    private final LoadingCache<ToolDefinition, Schemas> cache;

    private SchemaDialect(Consumer<ObjectNode> quirks, @Nullable StrictMode mode) {
        this.quirks = quirks;
        this.mode = mode;
        this.cache = Caffeine.newBuilder().weakKeys().build(this::convert);
    }

    public List<ExportedTool> export(List<ToolDefinition> tools) {
        List<ExportedTool> exported = new ArrayList<>(tools.size());
        StrictSize used = new StrictSize();
        for (ToolDefinition tool : tools) {
            Schemas schemas = cache.get(tool);
            StrictSchema strict = schemas.strict();
            if (strict != null && (mode != StrictMode.ANTHROPIC || used.addWithinAnthropicLimits(strict.size()))) {
                exported.add(new ExportedTool(tool, strict.text(), true));
            } else {
                exported.add(new ExportedTool(tool, schemas.plain(), false));
            }
        }
        return exported;
    }

    private Schemas convert(ToolDefinition tool) {
        ObjectNode schema = RootSchema.asPlainObject(Json.read(tool.inputSchema()));
        quirks.accept(schema);
        return new Schemas(schema.toString(), mode == null ? null : StrictRewriter.rewrite(schema, mode));
    }

    private record Schemas(String plain, @Nullable StrictSchema strict) {}
}
