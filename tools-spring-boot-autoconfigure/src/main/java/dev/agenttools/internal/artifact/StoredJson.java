package dev.agenttools.internal.artifact;

import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.CharBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.exc.JacksonIOException;

/**
 * An artifact as a JSON tree, of which one item is in memory at a time. A value that is too large for memory stays in
 * the artifact, and is read again from its offset whenever its members are needed.
 */
final class StoredJson {

    /** The note that ends an artifact which was cut at the size cap is shorter than this. */
    private static final int END_MARGIN = 64;

    private final BoundedValueReader values = new BoundedValueReader();
    private final Artifact artifact;
    private final ToolExecutionContext context;

    StoredJson(Artifact artifact, ToolExecutionContext context) {
        this.artifact = artifact;
        this.context = context;
    }

    /** The root. Several values in a row, as in JSON Lines, count as the items of an array. */
    QueryNode root() {
        try (JsonParser parser = open(0)) {
            JsonToken first = parser.nextToken();
            if (first == null || !first.isStructStart()) {
                throw notJson();
            }
            Object value = readOrLeave(parser, 0);
            boolean sequence = !(value instanceof Large) && parser.nextToken() != null;
            return new QueryNode(null, "", sequence ? Large.SEQUENCE : value);
        } catch (JacksonException ex) {
            throw failure(ex, 0);
        }
    }

    static boolean isObject(QueryNode node) {
        return node.value() instanceof Map
                || (node.value() instanceof Large large && large.start() == JsonToken.START_OBJECT);
    }

    static boolean isArray(QueryNode node) {
        return node.value() instanceof List
                || (node.value() instanceof Large large && large.start() == JsonToken.START_ARRAY);
    }

    @Nullable
    QueryNode member(QueryNode node, String name) {
        if (node.value() instanceof Map<?, ?> members) {
            return members.containsKey(name) ? node.child(name, members.get(name)) : null;
        }
        @Nullable QueryNode[] found = {null};
        if (node.value() instanceof Large large && isObject(node)) {
            scan(node, large, name::equals, true, member -> {
                found[0] = member;
                return false;
            });
        }
        return found[0];
    }

    /** The value, or a start of it that compares with any literal of a path as the whole would. */
    @Nullable
    Object startOf(QueryNode node) {
        if (!(node.value() instanceof Large large)) {
            return node.value();
        }
        if (large.start().isStructStart()) {
            return isArray(node) ? List.of() : Map.of();
        }
        StringBuilder start = new StringBuilder();
        readString(large, c -> {
            if (start.length() <= PathReader.MAX_LENGTH) {
                start.append((char) c);
            }
        });
        return start.toString();
    }

    /** Hands over the characters of a string that stays in the artifact. */
    void readString(Large string, IntConsumer characters) {
        try (JsonParser parser = open(string.offset())) {
            parser.nextToken();
            parser.readString(new Writer() {
                @Override
                public void write(char[] chars, int offset, int length) {
                    CharBuffer.wrap(chars, offset, length).chars().forEach(characters);
                }

                @Override
                public void flush() {}

                @Override
                public void close() {}
            });
        } catch (JacksonException ex) {
            throw failure(ex, string.offset());
        }
    }

    long count(QueryNode node) {
        long[] count = {0};
        forEachChild(node, key -> count[0]++ < 0, child -> true);
        return count[0];
    }

    /** Visits the children whose keys are wanted, until the visitor returns false. The others are only skipped. */
    void forEachChild(QueryNode node, Predicate<Object> wanted, Predicate<QueryNode> visitor) {
        if (node.value() instanceof Map<?, ?> members) {
            for (Map.Entry<?, ?> member : members.entrySet()) {
                if (wanted.test(member.getKey()) && !visitor.test(node.child(member.getKey(), member.getValue()))) {
                    return;
                }
            }
        } else if (node.value() instanceof List<?> items) {
            for (long index = 0; index < items.size(); index++) {
                if (wanted.test(index) && !visitor.test(node.child(index, items.get((int) index)))) {
                    return;
                }
            }
        } else if (node.value() instanceof Large large && large.start().isStructStart()) {
            scan(node, large, wanted, false, visitor);
        }
    }

    private void scan(
            QueryNode node, Large large, Predicate<Object> wanted, boolean mayBreakOff, Predicate<QueryNode> visitor) {
        long base = Math.max(0, large.offset());
        int depth = large.equals(Large.SEQUENCE) ? 0 : 1;
        try (JsonParser parser = open(base)) {
            if (depth > 0) {
                parser.nextToken();
            }
            for (long index = 0;
                    parser.nextToken() != null && !parser.currentToken().isStructEnd();
                    index++) {
                Object key = index;
                if (parser.currentToken() == JsonToken.PROPERTY_NAME) {
                    key = parser.currentName();
                    parser.nextToken();
                }
                if (wanted.test(key)
                        && !visitor.test(
                                node.child(key, mayBreakOff ? readOrLeave(parser, base) : read(parser, base)))) {
                    return;
                }
                while (parser.streamReadContext().getNestingDepth() > depth) {
                    parser.nextToken();
                }
            }
            if (node.parent() == null && depth > 0 && parser.nextToken() != null) {
                throw notJson();
            }
        } catch (JacksonException ex) {
            throw failure(ex, base);
        }
    }

    private @Nullable Object read(JsonParser parser, long base) {
        Large place = Large.at(parser, base);
        Object value = values.read(parser);
        return values.gaveUp() ? place : value;
    }

    /** Leaves a container that breaks off in the artifact, so that its complete items can still be found. */
    private @Nullable Object readOrLeave(JsonParser parser, long base) {
        Large place = Large.at(parser, base);
        try {
            return read(parser, base);
        } catch (JacksonException ex) {
            if (place.start().isStructStart() && failure(ex, base) instanceof BrokenOffException) {
                return place;
            }
            throw ex;
        }
    }

    private JsonParser open(long offset) {
        try {
            return JsonSpan.JSON.createParser(ObjectReadContext.empty(), artifact.open(offset, context));
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
    }

    private RuntimeException failure(JacksonException failure, long base) {
        if (failure instanceof JacksonIOException io) {
            return new UncheckedIOException(io.getCause());
        }
        long offset = failure.getLocation() == null ? -1 : failure.getLocation().getByteOffset();
        return offset > END_MARGIN && base + offset > artifact.metadata().size() - END_MARGIN
                ? new BrokenOffException()
                : notJson();
    }

    private static ToolException notJson() {
        return ArtifactTools.invalid("The artifact is not a JSON object or array, so it cannot be queried."
                + " Use search_artifact or read_artifact.");
    }

    /** A value that stays in the artifact. */
    record Large(long offset, JsonToken start) {

        static final Large SEQUENCE = new Large(-1, JsonToken.START_ARRAY);

        static Large at(JsonParser parser, long base) {
            return new Large(base + parser.currentTokenLocation().getByteOffset(), parser.currentToken());
        }
    }

    /** The artifact ends in the middle of its JSON. */
    static final class BrokenOffException extends RuntimeException {

        private static final long serialVersionUID = 1L;
    }
}
