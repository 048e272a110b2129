package dev.agenttools.internal.output;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is kept of one JSON value. Its bytes are those of the source, escapes included, and offsets are the source's. */
@SuppressWarnings("ArrayRecordComponent")
sealed interface JsonPart {

    /** About how many bytes it takes, with its notes. */
    long size();

    /** The size that it would have with every long string shortened as far as is useful. */
    long minSize();

    /** A number, a boolean or null. */
    record Literal(byte[] text) implements JsonPart {

        @Override
        public long size() {
            return text.length;
        }

        @Override
        public long minSize() {
            return size();
        }
    }

    /**
     * A string without its quotes. If nothing was left out, the head holds all of it.
     *
     * @param length the bytes that the whole string has
     */
    record Text(byte[] head, byte[] tail, long offset, long length, long size, long minSize) implements JsonPart {

        long omitted() {
            return length - head.length - tail.length;
        }
    }

    /**
     * An array or an object. If nothing was left out, the head holds all of its members.
     *
     * @param gap where the members that were left out begin, or null if none was
     * @param count the members that were read
     * @param unfinished whether reading stopped inside it
     */
    record Container(
            boolean array,
            List<Member> head,
            @Nullable Gap gap,
            List<Member> tail,
            long count,
            boolean unfinished,
            long size,
            long minSize)
            implements JsonPart {}

    /** An item of an array, which has no key, or a member of an object. */
    record Member(byte @Nullable [] key, long offset, JsonPart value) {

        /** The bytes of the key and the punctuation. */
        long overhead() {
            return key == null ? 1 : key.length + 4;
        }

        long size() {
            return overhead() + value.size();
        }

        long minSize() {
            return overhead() + value.minSize();
        }
    }

    /** The first member that was left out. */
    record Gap(byte @Nullable [] key, long offset) {}
}
