package dev.agenttools.internal.binding;

import dev.agenttools.ToolException;
import dev.agenttools.internal.repair.Envelope;
import dev.agenttools.internal.repair.Limits;
import dev.agenttools.internal.repair.Place;
import dev.agenttools.internal.repair.StepBudget;
import dev.agenttools.internal.repair.Unreadable;
import dev.agenttools.internal.schema.ObjectShape;
import dev.agenttools.internal.schema.Slot;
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
public final class TypedReader {

    private final JsonMapper mapper;
    private final Limits limits;
    private final BindingRules rules;
    private final ObjectShape shape;
    private final Slot root;
    private final Body body;
    private final BiConsumer<JsonNode, Place> furtherProblems;

    /** Binds the object at whose start the parser stands. */
    public interface Body {
        @Nullable
        Object[] read(JsonParser parser, DeserializationContext context);
    }

    /** Creates a reader. The last argument adds to the problems of a call that is refused anyway. */
    TypedReader(
            JsonMapper mapper,
            Limits limits,
            BindingRules rules,
            ObjectShape shape,
            Body body,
            BiConsumer<JsonNode, Place> furtherProblems) {
        this.mapper = mapper;
        this.limits = limits;
        this.rules = rules;
        this.shape = shape;
        this.root = new Slot(shape);
        this.body = body;
        this.furtherProblems = furtherProblems;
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
            @Nullable Object[] arguments = body.read(parser, BindingMapper.contextOf(source));
            parser.finish();
            return arguments;
        } catch (RuntimeException notWellFormed) {
            return null;
        }
    }

    private @Nullable Object[] repair(String json) {
        Place at = Place.root(rules, limits, json.length(), true);
        JsonNode repaired;
        try {
            repaired = root.repair(Envelope.arguments(json, shape::names, at), at);
            if (!at.problems().isEmpty()) {
                furtherProblems.accept(repaired, at);
            }
        } catch (Unreadable ex) {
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
            return body.read(parser, context);
        } catch (RuntimeException ex) {
            throw Thread.currentThread().isInterrupted() ? StepBudget.interrupted() : rejectedByApplication(ex);
        }
    }

    /** A constructor, setter or custom deserializer has thrown. Only a {@link ToolException} speaks to the model. */
    private ToolException rejectedByApplication(RuntimeException failure) {
        Place at = Place.root(rules);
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
