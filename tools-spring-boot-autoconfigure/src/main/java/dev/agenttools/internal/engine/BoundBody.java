package dev.agenttools.internal.engine;

import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.binding.ArgumentBinder;
import dev.agenttools.internal.output.OutputWriter;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shows a call's arguments to the guards, which know nothing of binding. */
public final class BoundBody implements ToolBody {

    private final ArgumentBinder binder;
    private final @Nullable Object target;
    private final @Nullable Object[] arguments;
    private final Code code;
    private @Nullable String canonical;

    BoundBody(ArgumentBinder binder, @Nullable Object target, @Nullable Object[] arguments, Code code) {
        this.binder = binder;
        this.target = target;
        this.arguments = arguments;
        this.code = code;
    }

    @Override
    public @Nullable Object run(ToolExecutionContext context) throws Throwable {
        return code.run(context);
    }

    @Override
    public void validate() {
        binder.validate(target, arguments);
    }

    @Override
    public Map<String, @Nullable Object> arguments() {
        return binder.byName(arguments);
    }

    @Override
    public String canonicalArguments() {
        if (canonical == null) {
            canonical = binder.canonicalJson(arguments);
        }
        return canonical;
    }

    @Override
    public void discard(@Nullable Object result) {
        OutputWriter.discard(result);
    }

    /** One attempt of the tool's own code. */
    @FunctionalInterface
    public interface Code {

        /** Runs the tool with the attempt's context. */
        @Nullable
        Object run(ToolExecutionContext context) throws Throwable;
    }
}
