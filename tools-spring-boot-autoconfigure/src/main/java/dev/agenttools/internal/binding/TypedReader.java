package dev.agenttools.internal.binding;

import dev.agenttools.ToolException;
import dev.agenttools.internal.repair.ArgumentLimits;
import dev.agenttools.internal.repair.ArgumentPath;
import dev.agenttools.internal.repair.CallEnvelope;
import dev.agenttools.internal.repair.Envelope;
import dev.agenttools.internal.repair.InvalidInputException;
import dev.agenttools.internal.repair.StepBudget;
import dev.agenttools.internal.schema.BindingMapper;
import dev.agenttools.internal.schema.ObjectShape;
import dev.agenttools.internal.schema.Signature;
import dev.agenttools.internal.schema.ValueSpec;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.TreeTraversingParser;

/**
 * Reads a model's text in one checked pass. Only if that fails is the text read again: loosely, into a tree, which is
 * repaired and then bound, or refused with all its problems.
 */
final class TypedReader {

    private final JsonMapper mapper;
    private final ArgumentLimits limits;
    private final BindingRules rules;
    private final ObjectShape shape;
    private final ValueSpec root;
    private final Signature.Deserializer deserializer;
    private final BiConsumer<JsonNode, ArgumentPath> moreErrors;

    /** Creates a reader. The last argument finds more errors in a call that is already refused. */
    TypedReader(
            JsonMapper mapper,
            ArgumentLimits limits,
            BindingRules rules,
            ObjectShape shape,
            Signature.Deserializer deserializer,
            BiConsumer<JsonNode, ArgumentPath> moreErrors) {
        this.mapper = mapper;
        this.limits = limits;
        this.rules = rules;
        this.shape = shape;
        this.root = new ValueSpec(shape);
        this.deserializer = deserializer;
        this.moreErrors = moreErrors;
    }

    @Nullable
    Object[] read(String json) {
        limits.checkSize(json, rules);
        @Nullable Object[] arguments = readIfWellFormed(json);
        return arguments != null ? arguments : repair(json);
    }

    /** Returns before repair starts, because the parser and its exception keep the half-read values in memory. */
    private @Nullable Object @Nullable [] readIfWellFormed(String json) {
        try (JsonParser source = mapper.createParser(json)) {
            CheckedParser parser = new CheckedParser(source, root, limits);
            parser.nextToken();
            @Nullable Object[] arguments = deserializer.read(parser, BindingMapper.contextOf(source));
            parser.finish();
            return arguments;
        } catch (RuntimeException notWellFormed) {
            return null;
        }
    }

    private @Nullable Object[] repair(String json) {
        ArgumentPath at = ArgumentPath.root(rules, limits, json.length(), true);
        JsonNode repaired;
        try {
            repaired = root.repair(CallEnvelope.unwrap(Envelope.arguments(json, shape::names, at), shape, at), at);
            if (!at.errors().isEmpty()) {
                moreErrors.accept(repaired, at);
            }
        } catch (InvalidInputException ex) {
            at.refuse(ex.reason());
            throw at.refusal(null);
        }
        at.throwIfRefused();
        return bind(repaired);
    }

    private @Nullable Object[] bind(JsonNode repaired) {
        StepBudget steps = StepBudget.unlimited();
        try (JsonParser tokens = mapper.treeAsTokens(repaired)) {
            DeserializationContext context = BindingMapper.contextOf(tokens);
            // Filling a set whose items have colliding hash codes is slow, so this pass notices an interrupt too.
            JsonParser parser = new TreeTraversingParser(repaired, context) {
                @Override
                public @Nullable JsonToken nextToken() {
                    steps.step();
                    return super.nextToken();
                }
            };
            parser.nextToken();
            return deserializer.read(parser, context);
        } catch (RuntimeException ex) {
            throw Thread.currentThread().isInterrupted() ? StepBudget.interrupted() : rejectedByApplication(ex);
        }
    }

    /** A constructor, setter or deserializer threw. The model sees only a {@link ToolException}'s message. */
    private ToolException rejectedByApplication(RuntimeException failure) {
        ArgumentPath at = ArgumentPath.root(rules);
        if (failure instanceof JacksonException jackson) {
            for (JacksonException.Reference step : jackson.getPath()) {
                at = at.child(step.getPropertyName() != null ? step.getPropertyName() : step.getIndex());
            }
        }
        Throwable cause = failure;
        while (cause instanceof JacksonException) {
            cause = cause.getCause();
        }
        at.refuse(
                cause instanceof ToolException told
                        ? told.error().message()
                        : "the tool does not accept this value; check it against the descriptions in the schema");
        return at.refusal(failure);
    }
}
