package dev.agenttools.benchmarks.support;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.databind.json.JsonMapper;

/** Orders of any size, as Java values and as a model would write them. */
public final class Orders {

    private Orders() {}

    /** An order whose every line has the quantity two. A line is about 90 bytes of JSON. */
    public static Order of(int lines) {
        return new Order(
                new Customer("Ada Lindqvist", "ada@example.com", new Address("12 Harbour Road", "Bergen", "5003")),
                Shipping.EXPRESS,
                IntStream.range(0, lines)
                        .mapToObj(i -> new Line(
                                "SKU-" + (10_000 + i), "Walnut shelf, oiled, size " + i, 2, 19.5 + i, i % 2 == 0))
                        .toList());
    }

    /** The arguments of a tool whose one parameter is {@code order}. */
    public static String arguments(int lines) {
        return JsonMapper.shared().writeValueAsString(Map.of("order", of(lines)));
    }

    /** A nested argument. */
    public record Order(Customer customer, Shipping shipping, List<Line> lines) {

        /** An answer that depends on every line. */
        public Receipt receipt() {
            int items = 0;
            for (Line line : lines) {
                items += line.quantity();
            }
            return new Receipt(customer.address().city(), items);
        }
    }

    /** Who orders. */
    public record Customer(String name, String email, Address address) {}

    /** Where an order goes. */
    public record Address(String street, String city, String postcode) {}

    /** One article of an order. */
    public record Line(String sku, String title, int quantity, double price, boolean gift) {}

    /** How an order travels. */
    public enum Shipping {
        STANDARD,
        EXPRESS
    }

    /** A small structured result. */
    public record Receipt(String city, int items) {}
}
