package dev.agenttools.internal.mcp;

import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.Content;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Keeps one entry that the SDK cannot read from spoiling a whole list of tools or a whole result. */
final class ReadableResults {

    private static final Log logger = LogFactory.getLog(McpImporter.class);
    private static final TypeRef<Tool> TOOL = new TypeRef<>() {};
    private static final TypeRef<Content> CONTENT = new TypeRef<>() {};

    private final BiFunction<Object, TypeRef<?>, Object> reader;
    private final AtomicBoolean warnedOfTasks = new AtomicBoolean();

    ReadableResults(BiFunction<Object, TypeRef<?>, Object> reader) {
        this.reader = reader;
    }

    /** The result of a request with this method, without what cannot be read. */
    Object readable(String method, Object data) {
        if (!(data instanceof Map<?, ?> result)) {
            return data;
        }
        Map<Object, @Nullable Object> readable = new HashMap<>(result);
        if (method.equals(McpSchema.METHOD_TOOLS_LIST) && result.get("tools") instanceof List<?> tools) {
            readable.put("tools", tools.stream().filter(this::isTool).toList());
        }
        if (method.equals(McpSchema.METHOD_TOOLS_CALL)) {
            // The tool has run, so a block that the SDK cannot read must not turn its result into a failure.
            List<?> blocks = result.get("content") instanceof List<?> content ? content : List.of();
            readable.put("content", blocks.stream().map(this::readableBlock).toList());
        }
        return readable;
    }

    private Object readableBlock(@Nullable Object block) {
        try {
            // We do not use a block's annotations, and the SDK refuses one with an audience that it does not know.
            Map<Object, @Nullable Object> plain = new HashMap<>((Map<?, ?>) Objects.requireNonNull(block));
            plain.remove("annotations");
            Objects.requireNonNull(reader.apply(plain, CONTENT));
            return plain;
        } catch (RuntimeException ex) {
            return Map.of("type", "text", "text", "[content of an unknown kind left out]");
        }
    }

    private boolean isTool(@Nullable Object entry) {
        if (entry instanceof Map<?, ?> tool
                && tool.get("execution") instanceof Map<?, ?> execution
                && "required".equals(execution.get("taskSupport"))) {
            if (warnedOfTasks.compareAndSet(false, true)) {
                logger.warn(
                        "An MCP server lists tools that run only as tasks, which are not supported. They are left out.");
            }
            return false;
        }
        try {
            return entry != null && !((Tool) reader.apply(entry, TOOL)).name().isBlank();
        } catch (RuntimeException ex) {
            logger.warn("An MCP server lists an entry that is not a valid tool. It is left out.");
            return false;
        }
    }
}
