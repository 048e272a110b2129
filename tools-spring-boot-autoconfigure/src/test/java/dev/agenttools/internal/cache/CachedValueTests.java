package dev.agenttools.internal.cache;

import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.agenttools.ToolResult;
import java.io.StringReader;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.util.LinkedCaseInsensitiveMap;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** No caller can change what the next one gets, and a copy loses nothing. */
class CachedValueTests {

    @Test
    void containersAreEachCallersOwn() {
        isolated(() -> new ArrayList<>(List.of("a", "b")), List::clear);
        isolated(() -> Arrays.asList("a", null), list -> list.set(0, "changed"));
        isolated(
                () -> Map.of("k", new HashSet<>(Set.of(1, 2))),
                map -> map.get("k").clear());
        isolated(
                () -> new HashMap<>(Map.of("k", Optional.of(new int[] {1}))),
                map -> map.get("k").orElseThrow()[0]++);
        isolated(
                () -> Collections.singletonList(new Date(5)),
                list -> list.get(0).setTime(9));
        isolated(() -> EnumSet.of(DayOfWeek.MONDAY), Set::clear);
        isolated(
                () -> {
                    TreeSet<String> sorted = new TreeSet<>(Comparator.reverseOrder());
                    sorted.addAll(List.of("a", "b"));
                    return sorted;
                },
                TreeSet::pollFirst);
    }

    @Test
    void rowsAndTreesAreEachCallersOwn() {
        isolated(
                () -> {
                    LinkedCaseInsensitiveMap<Object> row = new LinkedCaseInsensitiveMap<>();
                    row.put("TOTAL", new BigDecimal("1.50"));
                    return List.of(row);
                },
                rows -> assertThat(rows.get(0).remove("total")).isNotNull());
        isolated(
                () -> (ObjectNode) JsonMapper.shared().readTree("{\"a\":[1,2.5,true,null,\"x\"]}"),
                tree -> tree.withArray("a").removeAll());
    }

    @Test
    void hiddenFieldsSubtypesAndCyclesSurvive() {
        isolated(
                () -> new Shelf(List.of(new Book()), ZonedDateTime.parse("2030-01-01T00:00+01:00[Europe/Oslo]")),
                shelf -> {
                    Book book = (Book) shelf.items().get(0);
                    assertThat(book.notes).containsExactly("hidden");
                    assertThat(book.self).isSameAs(book);
                    book.notes.clear();
                    book.title = "changed";
                });
    }

    @Test
    void valueThatCannotBeCopiedFaithfullyIsNotShared() {
        notShared(() -> new StringReader("once"));
        notShared(() -> Stream.of(1, 2));
        notShared(() -> List.of(new AtomicInteger(1)));
        notShared(() -> new Stamped(List.of(new Date(0))));
        notShared(Bag::new);
    }

    private static <T> void isolated(Supplier<T> make, Consumer<T> change) {
        assertThat(runsOfThreeCalls(make, change)).isOne();
    }

    private static void notShared(Supplier<Object> make) {
        assertThat(runsOfThreeCalls(make, value -> {})).isEqualTo(3);
    }

    @SuppressWarnings("unchecked")
    private static <T> int runsOfThreeCalls(Supplier<T> make, Consumer<T> change) {
        AtomicInteger runs = new AtomicInteger();
        runner().run(context -> {
            CacheTests.register(context, "look", (arguments, caller) -> {
                runs.incrementAndGet();
                return make.get();
            });
            Set<String> contents = new HashSet<>();
            for (int i = 0; i < 3; i++) {
                ToolResult result = tools(context).call("look", "", user("alice"));
                contents.add(content(result));
                change.accept((T) result.value());
            }
            assertThat(contents).hasSize(1);
        });
        return runs.get();
    }

    record Shelf(List<Item> items, ZonedDateTime counted) {
        Shelf {
            items = List.copyOf(items);
        }
    }

    /** Building it again from its own parts would add a second stamp. */
    record Stamped(List<Date> stamps) {
        Stamped {
            stamps = Stream.concat(stamps.stream(), Stream.of(new Date(1))).toList();
        }
    }

    static class Item {
        public String title = "Emma";
    }

    static class Book extends Item {
        final transient List<String> notes = new ArrayList<>(List.of("hidden"));

        @JsonIgnore
        final Book self = this;
    }

    @SuppressWarnings("serial")
    static class Bag extends ArrayList<String> {
        int extra = 1;
    }
}
