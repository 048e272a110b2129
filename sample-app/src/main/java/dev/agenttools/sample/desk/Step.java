package dev.agenttools.sample.desk;

import java.util.List;

/** One step of a conversation, as it is shown to a person. */
public sealed interface Step {

    /** Words of the {@code clerk} or the {@code assistant}, or a {@code notice} from the application. */
    record Words(String speaker, String text) implements Step {}

    /** The calls that the model asked for in one turn. */
    record Batch(List<Call> calls) implements Step {}

    /** A finished call, whose start counts from that of its batch. */
    record Call(
            String tool,
            String arguments,
            String outcome,
            String content,
            int attempts,
            long startMillis,
            long millis) {}
}
