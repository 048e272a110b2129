package dev.agenttools.internal.validation;

import dev.agenttools.internal.repair.StepBudget;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.ValidatorContext;
import jakarta.validation.valueextraction.ExtractedValue;
import jakarta.validation.valueextraction.ValueExtractor;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;

/**
 * Ends a Jakarta validation early, after a page of violations or an interrupt. Hibernate Validator takes quadratic time
 * to collect the violations of a container's items, and the standard has no limit on their number. So the validator
 * gets value extractors that stop handing out items.
 */
final class BoundedValidation {

    private static final int MAX_VIOLATIONS = 200;
    private static final int ITEMS_PER_INTERRUPT_CHECK = 1024;

    /** The standard gives an extractor no other way to know which validation it is a part of. */
    private static final ThreadLocal<BoundedValidation> CURRENT = new ThreadLocal<>();

    private int violations;
    private int items;
    private boolean interrupted;

    private BoundedValidation() {}

    /** Installs the extractors. The context's message interpolator must call {@link #countViolation}. */
    static ValidatorContext install(ValidatorContext context) {
        return context.addValueExtractor(new ListItems())
                .addValueExtractor(new IterableItems())
                .addValueExtractor(new MapKeys())
                .addValueExtractor(new MapValues());
    }

    static Set<ConstraintViolation<Object>> run(Supplier<Set<ConstraintViolation<Object>>> validation) {
        // An application's constraint may call a tool, which starts a validation inside this one.
        BoundedValidation outer = CURRENT.get();
        BoundedValidation current = new BoundedValidation();
        CURRENT.set(current);
        try {
            Set<ConstraintViolation<Object>> found = validation.get();
            if (current.interrupted) {
                throw StepBudget.interrupted();
            }
            return found;
        } finally {
            if (outer != null) {
                CURRENT.set(outer);
            } else {
                CURRENT.remove();
            }
        }
    }

    static void countViolation() {
        BoundedValidation current = CURRENT.get();
        if (current != null) {
            current.violations++;
        }
    }

    private static <T> void extract(Iterable<T> items, ObjIntConsumer<T> receiver) {
        BoundedValidation current = CURRENT.get();
        Iterator<T> remaining = items.iterator();
        for (int i = 0; remaining.hasNext() && (current == null || current.mayContinue()); i++) {
            receiver.accept(remaining.next(), i);
        }
    }

    private boolean mayContinue() {
        interrupted |= ++items % ITEMS_PER_INTERRUPT_CHECK == 0
                && Thread.currentThread().isInterrupted();
        return !interrupted && violations < MAX_VIOLATIONS;
    }

    private static final class ListItems implements ValueExtractor<List<@ExtractedValue ?>> {
        @Override
        public void extractValues(List<?> list, ValueReceiver receiver) {
            extract(list, (item, index) -> receiver.indexedValue("<list element>", index, item));
        }
    }

    private static final class IterableItems implements ValueExtractor<Iterable<@ExtractedValue ?>> {
        @Override
        public void extractValues(Iterable<?> items, ValueReceiver receiver) {
            extract(items, (item, index) -> receiver.iterableValue("<iterable element>", item));
        }
    }

    private static final class MapKeys implements ValueExtractor<Map<@ExtractedValue ?, ?>> {
        @Override
        public void extractValues(Map<?, ?> map, ValueReceiver receiver) {
            extract(map.keySet(), (key, index) -> receiver.keyedValue("<map key>", key, key));
        }
    }

    private static final class MapValues implements ValueExtractor<Map<?, @ExtractedValue ?>> {
        @Override
        public void extractValues(Map<?, ?> map, ValueReceiver receiver) {
            extract(
                    map.entrySet(),
                    (entry, index) -> receiver.keyedValue("<map value>", entry.getKey(), entry.getValue()));
        }
    }
}
