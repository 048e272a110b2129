package dev.agenttools.internal.output;

import dev.agenttools.ToolConfig.Direction;
import dev.agenttools.internal.output.JsonPart.Container;
import dev.agenttools.internal.output.JsonPart.Gap;
import dev.agenttools.internal.output.JsonPart.Member;
import dev.agenttools.internal.output.JsonPart.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Decides what to keep of a JSON value. It shortens long strings first. If that is not enough, an object trims its
 * large members so that it can keep every key. Only then are whole members left out.
 */
final class JsonTrimmer {

    private final Direction direction;
    private final int noteSize;
    private final int stringNoteSize;
    private final int longString;
    private final int shortenedString;

    JsonTrimmer(OutputLimits limits) {
        this.direction = limits.direction();
        this.noteSize = limits.bytes() < JsonPreview.FULL_NOTES_FROM ? 100 : 240;
        this.stringNoteSize = limits.bytes() < JsonPreview.FULL_NOTES_FROM ? 80 : 120;
        this.longString = Math.max(limits.bytes() / 16, Math.min(500, limits.bytes() / 2));
        this.shortenedString = Math.max(stringNoteSize, Math.min(300, longString));
    }

    Text text(byte[] head, byte[] tail, long offset, long length) {
        int kept = head.length + tail.length;
        long size = 2L + kept + (kept < length ? stringNoteSize : 0);
        return new Text(head, tail, offset, length, size, length > longString ? Math.min(size, shortenedString) : size);
    }

    Container container(
            boolean array, List<Member> head, @Nullable Gap gap, List<Member> tail, long count, boolean unfinished) {
        long frame = 2L + (gap != null || unfinished ? noteSize : 0);
        long size = frame + sum(head, Member::size) + sum(tail, Member::size);
        long minSize = frame + sum(head, Member::minSize) + sum(tail, Member::minSize);
        return new Container(array, head, gap, tail, count, unfinished, size, minSize);
    }

    /** Trims a value to about this many bytes. The result can be trimmed again. */
    JsonPart trim(JsonPart value, long budget) {
        if (value instanceof Container container) {
            return trim(container, budget, Integer.MAX_VALUE);
        }
        return value instanceof Text text && text.size() > budget ? shorten(text, budget) : value;
    }

    Container trim(Container whole, long budget, int maxMembers) {
        List<Member> members = whole.head();
        if (members.size() + whole.tail().size() > maxMembers) {
            return dropMembers(whole, budget, maxMembers);
        }
        if (whole.size() <= budget) {
            return whole;
        }
        long space = budget - 2 - (whole.gap() != null || whole.unfinished() ? noteSize : 0);
        if (whole.minSize() <= budget) {
            return share(whole, members, whole.gap(), whole.tail(), space, Member::minSize);
        }
        long trimmedSize = Math.max(noteSize * 3L / 2, budget / 12);
        ToLongFunction<Member> least = member -> member.minSize() > budget / 8
                ? Math.min(member.minSize(), member.overhead() + trimmedSize)
                : member.minSize();
        if (whole.gap() == null && (!whole.array() || members.size() == 1) && sum(members, least) <= space) {
            return share(whole, members, null, List.of(), space, least);
        }
        return dropMembers(whole, budget, maxMembers);
    }

    /** Keeps as many members as fit, from the ends that the direction names. */
    private Container dropMembers(Container whole, long budget, int maxMembers) {
        long space = budget - 2 - noteSize;
        // A member that could not be shown whole even alone is trimmed. Otherwise nothing of it would be seen.
        ToLongFunction<Member> least = member ->
                member.minSize() > space ? member.overhead() + Math.max(noteSize, space / 3) : member.minSize();
        List<Member> front = whole.head();
        List<Member> back = whole.gap() == null ? front : whole.tail();
        int most = Math.min(maxMembers, front.size() + whole.tail().size());
        boolean frontOpen = direction != Direction.TAIL;
        boolean backOpen = direction != Direction.HEAD;
        int heads = 0;
        int tails = 0;
        long left = space;
        while ((frontOpen || backOpen) && heads + tails < most) {
            if (frontOpen && (!backOpen || heads <= tails)) {
                frontOpen = heads < front.size() && least.applyAsLong(front.get(heads)) <= left;
                left -= frontOpen ? least.applyAsLong(front.get(heads++)) : 0;
            } else {
                backOpen = tails < back.size() && least.applyAsLong(back.get(back.size() - 1 - tails)) <= left;
                left -= backOpen ? least.applyAsLong(back.get(back.size() - ++tails)) : 0;
            }
        }
        if (heads + tails == whole.count()) {
            return share(whole, front, null, List.of(), space, least);
        }
        Gap gap = heads < front.size()
                ? new Gap(front.get(heads).key(), front.get(heads).offset())
                : whole.gap();
        return share(whole, front.subList(0, heads), gap, back.subList(back.size() - tails, back.size()), space, least);
    }

    /** Gives each member its least size, and the rest of the space in equal parts to those that want more. */
    private Container share(
            Container whole,
            List<Member> head,
            @Nullable Gap gap,
            List<Member> tail,
            long space,
            ToLongFunction<Member> least) {
        List<Member> flexible = new ArrayList<>(head);
        flexible.addAll(tail);
        long rest = space - sum(flexible, least);
        flexible.removeIf(member -> member.size() <= least.applyAsLong(member));
        long extra = 0;
        for (long step = Long.highestOneBit(Math.max(0, rest)); step > 0; step /= 2) {
            long tried = extra + step;
            if (sum(flexible, member -> Math.min(tried, member.size() - least.applyAsLong(member))) <= rest) {
                extra = tried;
            }
        }
        return container(
                whole.array(),
                trimEach(head, least, extra),
                gap,
                trimEach(tail, least, extra),
                whole.count(),
                whole.unfinished());
    }

    private List<Member> trimEach(List<Member> members, ToLongFunction<Member> least, long extra) {
        List<Member> trimmed = new ArrayList<>(members.size());
        for (Member member : members) {
            long budget = least.applyAsLong(member) + extra;
            trimmed.add(
                    member.size() <= budget
                            ? member
                            : new Member(
                                    member.key(), member.offset(), trim(member.value(), budget - member.overhead())));
        }
        return trimmed;
    }

    private Text shorten(Text text, long budget) {
        int space = (int) Math.max(0, budget - 2 - stringNoteSize);
        int headSpace = switch (direction) {
            case HEAD -> space;
            case TAIL -> 0;
            case BOTH -> space / 2;
        };
        byte[] start = text.head();
        byte[] end = text.omitted() == 0 ? start : text.tail();
        int headEnd = JsonEscapes.floor(start, 0, Math.min(headSpace, start.length));
        int tailStart = JsonEscapes.floor(end, 0, Math.max(0, end.length - (space - headSpace)));
        return text(
                Arrays.copyOf(start, headEnd),
                Arrays.copyOfRange(end, space == headSpace ? end.length : tailStart, end.length),
                text.offset(),
                text.length());
    }

    private static long sum(List<Member> members, ToLongFunction<Member> size) {
        long total = 0;
        for (Member member : members) {
            total += size.applyAsLong(member);
        }
        return total;
    }
}
