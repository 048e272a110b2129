package dev.agenttools.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.DayOfWeek;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the cache keeps of a value: a faithful copy that is within its size, or nothing. */
class SnapshotTests {

    private static final int MOST_BYTES = 100_000;

    @Test
    @SuppressWarnings("JdkObsolete")
    void containerIsCopiedAsItsOwnKind() {
        for (Object container : List.of(
                new LinkedList<>(List.of(2, 1)),
                new ArrayDeque<>(List.of(2, 1)),
                new CopyOnWriteArrayList<>(List.of(2, 1)),
                new TreeMap<>(Map.of(1, 2)),
                new ConcurrentHashMap<>(Map.of(1, 2)),
                new EnumMap<>(Map.of(DayOfWeek.MONDAY, 2)))) {
            assertThat(copyOf(container))
                    .isNotSameAs(container)
                    .hasSameClassAs(container)
                    .hasToString(container.toString());
        }
    }

    @Test
    void viewKeepsItsKindAndItsOrder() {
        NavigableMap<Integer, Integer> descending = new TreeMap<>(Comparator.reverseOrder());
        descending.putAll(Map.of(1, 1, 2, 2));
        assertThat(copyOf(Collections.unmodifiableNavigableMap(descending)))
                .isInstanceOf(NavigableMap.class)
                .hasToString("{2=2, 1=1}");
        assertThat(copyOf(Collections.unmodifiableNavigableSet(new TreeSet<>(descending.navigableKeySet()))))
                .isInstanceOf(NavigableSet.class)
                .hasToString("[2, 1]");
        assertThat(copyOf(Collections.unmodifiableSet(new HashSet<>(Set.of(1)))))
                .isEqualTo(Set.of(1));
    }

    @Test
    void itemsOfAnArrayAndKeysOfAMapAreCopiedToo() {
        List<String> part = new ArrayList<>(List.of("a"));
        Snapshot array = snapshotOf(new Object[] {part, "b"});
        Snapshot map = snapshotOf(Map.of(part, "b"));
        part.clear();
        assertThat(array.copy()).isEqualTo(new Object[] {List.of("a"), "b"});
        assertThat(map.copy()).isEqualTo(Map.of(List.of("a"), "b"));
    }

    @Test
    void containerWithRulesOfItsOwnIsRefused() {
        assertRefused(new PriorityQueue<>(List.of(1)), "PriorityQueue");
        assertRefused(new ConcurrentSkipListMap<>(Map.of(1, 2)), "ConcurrentSkipListMap");
    }

    @Test
    void keyThatACopyWouldNotFindAgainIsRefused() {
        Member inSet = new Member();
        inSet.group = new HashSet<>(Set.of(inSet));
        assertRefused(inSet, "refers back");
        Member inMap = new Member();
        inMap.group = new HashMap<>(Map.of(inMap, 1));
        assertRefused(inMap, "refers back");
    }

    @Test
    void depthIsLimitedAndWidthIsNot() {
        assertThat(copyOf(nested(200))).isEqualTo(nested(200));
        assertRefused(nested(201), "nested more than 200 deep");
        List<Object> wide = Stream.generate(() -> nested(1)).limit(500).toList();
        assertThat(copyOf(wide)).isEqualTo(wide);
    }

    @Test
    void everyKindOfBulkCountsTowardsTheSize() {
        BigInteger huge = BigInteger.ONE.shiftLeft(MOST_BYTES * Byte.SIZE);
        for (Object large : List.of(
                new byte[MOST_BYTES],
                new long[MOST_BYTES / Long.BYTES],
                new Object[MOST_BYTES / 4],
                Stream.generate(Object::new).limit(MOST_BYTES / 16).toList(),
                IntStream.range(0, MOST_BYTES / 50).boxed().collect(Collectors.toSet()),
                huge,
                new BigDecimal(huge),
                URI.create("x".repeat(MOST_BYTES)))) {
            assertRefused(large, "larger than");
        }
        assertThat(snapshotOf(new byte[MOST_BYTES / 2]).bytes()).isGreaterThan(MOST_BYTES / 2);
        assertThat(snapshotOf(huge.shiftRight(MOST_BYTES * Byte.SIZE / 2)).bytes())
                .isGreaterThan(MOST_BYTES / 2);
    }

    private static Object nested(int depth) {
        return new ArrayList<>(depth == 1 ? List.of() : List.of(nested(depth - 1)));
    }

    private static Snapshot snapshotOf(Object value) {
        return Snapshot.of(value, MOST_BYTES, part -> false);
    }

    private static Object copyOf(Object value) {
        return snapshotOf(value).copy();
    }

    private static void assertRefused(Object value, String why) {
        assertThatExceptionOfType(Copier.Refusal.class)
                .isThrownBy(() -> snapshotOf(value))
                .withMessageContaining(why);
    }

    /** Its hash depends on a field that is not yet set when a copy of its group is filled. */
    static final class Member {
        Object group;
        String name = "ann";

        @Override
        public boolean equals(Object other) {
            return other instanceof Member member && Objects.equals(name, member.name);
        }

        @Override
        public int hashCode() {
            return Objects.hashCode(name);
        }
    }
}
