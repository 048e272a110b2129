package dev.agenttools.internal.output;

import dev.agenttools.ToolError;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.artifact.Artifacts;
import dev.agenttools.internal.artifact.Page;
import dev.agenttools.internal.media.MediaCollector;
import dev.agenttools.internal.redaction.Redactor;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.core.JacksonException;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;

/** Turns results and failures into the text for a model: rendered, then redacted, then limited or stored. */
public final class OutputWriter {

    /** Stands for the result of a tool that is declared {@code void}. */
    public static final Object VOID = new Object();

    private static final Output DONE = new Output("Done", null);
    private static final Output NULL = new Output("null", null);
    private static final Output ABSENT = new Output("[No result]", null);
    private static final Output EMPTY = new Output("[Empty text]", null);
    private static final Output BLANK = new Output("[Blank text]", null);

    private final SingletonSupplier<ObjectWriter> json;
    private final Redactor redactor;
    private final long cap;
    private final @Nullable Artifacts artifacts;

    /**
     * Creates a writer.
     *
     * @param mapper gives the mapper to copy, when JSON is first needed
     * @param cap the size in bytes at which the reading of a result stops
     * @param artifacts where output over the limit goes, or null to drop it
     */
    public OutputWriter(Supplier<JsonMapper> mapper, Redactor redactor, long cap, @Nullable Artifacts artifacts) {
        this.json = SingletonSupplier.of(() -> ResultJson.writer(mapper.get(), redactor.jacksonModule()));
        this.redactor = redactor;
        this.cap = cap;
        this.artifacts = artifacts;
    }

    /** Whether a value's content is still to be read, so that {@link #write} may block and works only once. */
    public static boolean isStreamed(@Nullable Object value) {
        Object content = unwrap(value);
        return content != null && StreamedResults.is(content);
    }

    /**
     * Closes a streamed value quietly, and ignores any other. Another thread may be reading it, and then <b>this may
     * block</b>: closing a reader takes the lock that its read holds.
     */
    public static void discard(@Nullable Object value) {
        Object content = unwrap(value);
        if (content != null) {
            StreamedResults.close(content);
        }
    }

    /**
     * Writes a result, and closes it if it is streamed. Once the context is cancelled, reading stops with a {@code
     * CancellationException} and no artifact is left.
     *
     * @throws Exception if the value cannot be serialized or read
     */
    public Output write(@Nullable Object value, OutputLimits limits, ToolExecutionContext context) throws Exception {
        Object content = unwrap(value);
        if (content == null) {
            return value == null ? NULL : ABSENT;
        }
        if (VOID.equals(content)) {
            return DONE;
        }
        if (content instanceof Page page) {
            return new Output(
                    Encoding.of(context).fit(limits.bytes(), bytes -> page.read(bytes, limits.lines(), context)), null);
        }
        Redactor own = Objects.requireNonNullElse(limits.redactor(), redactor);
        TextSink sink = new TextSink(own, limits, cap, artifacts, context);
        try {
            Output output = content instanceof CharSequence text && text.length() <= TextSink.MAX_BUFFERED
                    ? sink.finish(text.toString())
                    : new ValueRenderer(json::obtain, sink, new MediaCollector(limits.media(), own), cap)
                            .render(content);
            if (output.content().isBlank()) {
                return output.content().isEmpty() ? EMPTY : BLANK;
            }
            return output;
        } finally {
            sink.release();
            StreamedResults.close(content);
        }
    }

    /** What writes a result that is neither text nor bytes. */
    public ObjectWriter jsonWriter() {
        return json.obtain();
    }

    /** Redacts a failure, and shortens a huge message. A detail that is huge or cannot be serialized is dropped. */
    public ToolError redact(ToolError error) {
        return new ToolError(
                error.code(), BoundedText.redactedStart(error.message(), redactor), redact(error.details()));
    }

    /** Writes a redacted failure as valid JSON within the limits. The name may be any text, and is redacted here. */
    public String writeError(String toolName, ToolError redacted, OutputLimits limits) {
        return ErrorJson.write(BoundedText.redactedStart(toolName, redactor), redacted, limits.bytes(), json::obtain);
    }

    private Map<String, Object> redact(Map<String, Object> details) {
        if (details.isEmpty()) {
            return details;
        }
        Map<String, Object> kept = new LinkedHashMap<>(details);
        kept.values().removeIf(detail -> !BoundedText.holds(detail, json.obtain()));
        try {
            // The details are redacted as JSON, because only its key may show that a value is a secret.
            String text = json.obtain().writeValueAsString(kept);
            String redacted = redactor.redact(text);
            return redacted.equals(text) ? kept : JsonMapper.shared().readValue(redacted, new TypeReference<>() {});
        } catch (JacksonException ex) {
            return Map.of();
        }
    }

    private static @Nullable Object unwrap(@Nullable Object value) {
        return value instanceof Optional<?> optional ? unwrap(optional.orElse(null)) : value;
    }
}
