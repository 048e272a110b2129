package dev.agenttools.internal.binding;

import dev.agenttools.internal.repair.ArgumentLimits;
import dev.agenttools.internal.repair.InvalidInputException;
import dev.agenttools.internal.repair.MemoryBudget;
import dev.agenttools.internal.repair.StepBudget;
import dev.agenttools.internal.schema.ValueSpec;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.SerializableString;
import tools.jackson.core.TreeNode;
import tools.jackson.core.sym.PropertyNameMatcher;
import tools.jackson.core.type.ResolvedType;
import tools.jackson.core.type.TypeReference;
import tools.jackson.core.util.JsonParserDelegate;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.TreeTraversingParser;

/**
 * Lets Jackson see only well-formed input, so that none of its coercions can apply. It follows a shape as the tokens go
 * by, throws {@link InvalidInputException} at the first that does not fit, and adds an object's defaults before its
 * end. Repair then finds out what is wrong.
 */
final class CheckedParser extends JsonParserDelegate {

    private final JsonParser source;
    private final int maxDepth;
    private final StepBudget steps = StepBudget.unlimited();
    private ParserFrame frame;
    private int depthInDefaults;

    CheckedParser(JsonParser source, ValueSpec root, ArgumentLimits limits) {
        super(source);
        this.source = source;
        this.maxDepth = limits.maxDepth();
        this.frame = new ParserFrame(root, new MemoryBudget(limits, false));
    }

    /** Checks that the root value has been read to its end, and that nothing follows it. */
    void finish() {
        if (frame.depth() != 0 || source.nextToken() != null) {
            throw InvalidInputException.notWellFormed();
        }
    }

    @Override
    public @Nullable JsonToken nextToken() {
        JsonToken token = advance();
        if (token == null) {
            throw InvalidInputException.notWellFormed();
        }
        if (depthInDefaults > 0) {
            return inDefaults(token);
        }
        switch (token) {
            case PROPERTY_NAME -> frame.onKey(source.currentName());
            case END_ARRAY -> frame = frame.parent();
            case END_OBJECT -> {
                ObjectNode defaults = frame.onEnd();
                frame = frame.parent();
                if (defaults != null) {
                    delegate = new TreeTraversingParser(defaults, objectReadContext());
                    inDefaults(delegate.nextToken());
                    return nextToken();
                }
            }
            default -> {
                steps.step();
                frame = frame.onValue(token, source);
                if (frame.depth() > maxDepth) {
                    throw InvalidInputException.notWellFormed();
                }
            }
        }
        return token;
    }

    /** Compares the expected key with the input directly, which saves hashing it and looking it up twice. */
    private @Nullable JsonToken advance() {
        SerializableString expected = depthInDefaults == 0 ? frame.expectedKey(source) : null;
        if (expected == null) {
            return delegate.nextToken();
        }
        source.nextName(expected);
        return source.currentToken();
    }

    /** Jackson takes the end of the defaults as the end of the object, whose real end the source has already read. */
    private JsonToken inDefaults(JsonToken token) {
        if (token.isStructStart()) {
            depthInDefaults++;
        } else if (token.isStructEnd() && --depthInDefaults == 0) {
            delegate = source;
        }
        return token;
    }

    // The inherited versions of the following methods would advance the source without checking the token.

    @Override
    public @Nullable JsonToken nextValue() {
        JsonToken token = nextToken();
        return token == JsonToken.PROPERTY_NAME ? nextToken() : token;
    }

    @Override
    public @Nullable String nextName() {
        return nextToken() == JsonToken.PROPERTY_NAME ? currentName() : null;
    }

    @Override
    public boolean nextName(SerializableString name) {
        return name.getValue().equals(nextName());
    }

    @Override
    public int nextNameMatch(PropertyNameMatcher matcher) {
        JsonToken token = nextToken();
        if (token == JsonToken.PROPERTY_NAME) {
            return matcher.matchName(delegate.currentName());
        }
        return token == JsonToken.END_OBJECT
                ? PropertyNameMatcher.MATCH_END_OBJECT
                : PropertyNameMatcher.MATCH_ODD_TOKEN;
    }

    @Override
    public JsonParser skipChildren() {
        int open = isExpectedStartObjectToken() || isExpectedStartArrayToken() ? 1 : 0;
        while (open > 0) {
            nextToken();
            open += currentToken().isStructStart() ? 1 : currentToken().isStructEnd() ? -1 : 0;
        }
        return this;
    }

    @Override
    public <T> T readValueAs(Class<T> type) {
        return objectReadContext().readValue(this, type);
    }

    @Override
    public <T> T readValueAs(TypeReference<T> type) {
        return objectReadContext().readValue(this, type);
    }

    @Override
    @SuppressWarnings("TypeParameterUnusedInFormals")
    public <T> T readValueAs(ResolvedType type) {
        return objectReadContext().readValue(this, type);
    }

    @Override
    @SuppressWarnings("TypeParameterUnusedInFormals")
    public <T extends TreeNode> T readValueAsTree() {
        return objectReadContext().readTree(this);
    }
}
