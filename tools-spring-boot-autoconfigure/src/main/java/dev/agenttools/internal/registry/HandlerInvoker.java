package dev.agenttools.internal.registry;

import dev.agenttools.ToolHandler;
import dev.agenttools.internal.engine.AttemptRunner;
import dev.agenttools.internal.engine.Body;
import dev.agenttools.internal.engine.BoundArguments;
import dev.agenttools.internal.engine.Call;
import dev.agenttools.internal.engine.Invoker;
import dev.agenttools.internal.engine.Outcome;
import java.util.Objects;
import org.springframework.core.ResolvableType;

/** The invoker of a tool whose body is its definition's handler. */
record HandlerInvoker(ToolHandler<Object> handler, AttemptRunner runner) implements Invoker {

    private static final ResolvableType ANY = ResolvableType.forClass(Object.class);

    @Override
    public Outcome invoke(Call call, BoundArguments arguments) {
        Body.Code code = (values, context) -> handler.handle(Objects.requireNonNull(values[0]), context);
        return runner.guard(call.withBody(new Body(arguments, null, ANY, code)));
    }
}
