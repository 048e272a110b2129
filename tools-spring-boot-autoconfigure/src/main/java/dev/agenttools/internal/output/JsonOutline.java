package dev.agenttools.internal.output;

import dev.agenttools.internal.output.JsonPart.Container;
import dev.agenttools.internal.output.JsonPart.Gap;
import dev.agenttools.internal.output.JsonPart.Member;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds a tree from the tokens of JSON text. An open container is trimmed whenever it holds three times the output
 * limit, so memory does not grow with the text, and more is kept than can be shown.
 */
final class JsonOutline {

    /** All open containers together hold about this many budgets, or memory would grow in step with the depth. */
    private static final int TOTAL_BUDGETS = 12;

    private static final int MIN_BUDGET = 512;

    private final Deque<Open> open = new ArrayDeque<>();
    private final JsonTrimmer trimmer;
    private final long fullBudget;
    private @Nullable JsonPart root;

    JsonOutline(JsonTrimmer trimmer, int limit) {
        this.trimmer = trimmer;
        this.fullBudget = Math.max(2048, limit * 3L / 2);
    }

    int depth() {
        return open.size();
    }

    boolean inArray() {
        return open.element().array;
    }

    void start(boolean array, long offset) {
        long heldAbove = open.isEmpty() ? 0 : open.element().heldAbove + open.element().size;
        open.push(new Open(array, offset, heldAbove));
    }

    void key(byte[] key, long offset) {
        open.element().key = key;
        open.element().keyOffset = offset;
    }

    void value(JsonPart value, long offset) {
        if (open.isEmpty()) {
            root = value;
        } else {
            open.element().add(value, offset);
        }
    }

    void end() {
        Open ended = open.pop();
        value(ended.toContainer(false), ended.offset);
    }

    /** The root, if there is one. Containers that are still open are closed, and marked as unfinished. */
    @Nullable
    JsonPart finish() {
        while (!open.isEmpty()) {
            Open ended = open.pop();
            // Half an item would look like a whole one with fields missing.
            if (open.isEmpty() || !inArray() || open.element().count == 0) {
                value(ended.toContainer(true), ended.offset);
            }
        }
        return root;
    }

    private final class Open {

        private final boolean array;
        private final long offset;
        private final long heldAbove;
        private final long budget;
        private List<Member> head = new ArrayList<>();
        private List<Member> tail = List.of();
        private @Nullable Gap gap;
        private long count;
        private long size;
        private byte @Nullable [] key;
        private long keyOffset;

        Open(boolean array, long offset, long heldAbove) {
            this.array = array;
            this.offset = offset;
            this.heldAbove = heldAbove;
            this.budget = Math.max(MIN_BUDGET, Math.min(fullBudget, (TOTAL_BUDGETS * fullBudget - heldAbove) / 4));
        }

        void add(JsonPart value, long valueOffset) {
            Member member = new Member(key, array ? valueOffset : keyOffset, value);
            (gap == null ? head : tail).add(member);
            count++;
            size += member.size();
            if (size > 2 * budget) {
                Container kept = trimmer.trim(toContainer(false), budget, Integer.MAX_VALUE);
                head = new ArrayList<>(kept.head());
                tail = new ArrayList<>(kept.tail());
                gap = kept.gap();
                size = kept.size();
            }
        }

        Container toContainer(boolean unfinished) {
            return trimmer.container(array, head, gap, tail, count, unfinished);
        }
    }
}
