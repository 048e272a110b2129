package dev.agenttools.internal.binding;

import dev.agenttools.internal.repair.Limits;
import dev.agenttools.internal.repair.MemoryBudget;
import dev.agenttools.internal.repair.StepBudget;
import dev.agenttools.internal.repair.Unreadable;
import dev.agenttools.internal.schema.Slot;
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
 * by, throws {@link Unreadable} at the first that does not fit, and adds an object's defaults before its end. Saying
 * what is wrong is left to repair.
 */
final class CheckedParser extends JsonParserDelegate {

    private final JsonParser source;
    private final int maxDepth;
    private final StepBudget steps = StepBudget.unlimited();
    private Level level;
    private int depthInDefaults;

    CheckedParser(JsonParser source, Slot root, Limits limits) {
        super(source);
        this.source = source;
        this.maxDepth = limits.maxDepth();
        this.level = new Level(root, new MemoryBudget(limits, false));
    }

    /** Checks that the root value has been read to its end, and that nothing follows it. */
    void finish() {
        if (level.depth() != 0 || source.nextToken() != null) {
            throw Level.mismatch();
        }
    }

    @Override
    public @Nullable JsonToken nextToken() {
        steps.step();
        JsonToken token = advance();
        if (token == null) {
            throw Level.mismatch();
        }
        if (depthInDefaults > 0) {
            return inDefaults(token);
        }
        switch (token) {
            case PROPERTY_NAME -> level.onKey(source.currentName());
            case END_ARRAY -> level = level.parent();
            case END_OBJECT -> {
                ObjectNode defaults = level.onEnd();
                level = level.parent();
                if (defaults != null) {
                    delegate = new TreeTraversingParser(defaults, objectReadContext());
                    inDefaults(delegate.nextToken());
                    return nextToken();
                }
            }
            default -> {
                level = level.onValue(token, source);
                if (level.depth() > maxDepth) {
                    throw Level.mismatch();
                }
            }
        }
        return token;
    }

    /** A key that is guessed right is compared in place, where any other is hashed and looked up twice. */
    private @Nullable JsonToken advance() {
        SerializableString likely = depthInDefaults == 0 ? level.likelyKey(source) : null;
        if (likely == null) {
            return delegate.nextToken();
        }
        source.nextName(likely);
        return source.currentToken();
    }

    /** The end of the defaults passes for the end of the object, which is where the source stands. */
    private JsonToken inDefaults(JsonToken token) {
        if (token.isStructStart()) {
            depthInDefaults++;
        } else if (token.isStructEnd() && --depthInDefaults == 0) {
            delegate = source;
        }
        return token;
    }

    // The inherited forms of all the following would move the source without the check.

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
