package dev.agenttools.internal.jpa;

import dev.agenttools.ToolExecutionContext;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.BaseStream;
import org.hibernate.Session;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.proxy.HibernateProxy;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.util.ReflectionUtils;

/** Finds out whether a value depends on a session, through an entity or a lazy collection anywhere in it. */
final class Entities {

    /** A larger value is assumed to have one, which is the safe side for every caller of this class. */
    private static final int MOST_OBJECTS = 10_000;

    private Entities() {}

    static boolean reach(@Nullable Object value, Session session) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object> left = new ArrayDeque<>();
        Consumer<@Nullable Object> add = part -> {
            if (part != null && !BeanUtils.isSimpleValueType(part.getClass()) && seen.add(part)) {
                left.add(part);
            }
        };
        add.accept(value);
        while (!left.isEmpty()) {
            Object next = left.remove();
            if (seen.size() > MOST_OBJECTS || next instanceof BaseStream<?, ?> || belongsTo(session, next)) {
                return true;
            }
            if (!(next instanceof HibernateProxy || next instanceof PersistentCollection)) {
                forEachPart(next, add);
            }
        }
        return false;
    }

    private static boolean belongsTo(Session session, Object value) {
        SharedSessionContractImplementor inner = session.unwrap(SharedSessionContractImplementor.class);
        if (value instanceof HibernateProxy proxy) {
            return inner.equals(proxy.getHibernateLazyInitializer().getSession());
        }
        return value instanceof PersistentCollection<?> collection
                ? inner.getPersistenceContext().containsCollection(collection)
                : inner.getPersistenceContext().isEntryFor(value);
    }

    private static void forEachPart(Object value, Consumer<@Nullable Object> action) {
        if (value instanceof Object[] array) {
            Arrays.asList(array).forEach(action);
        } else if (value instanceof Collection<?> collection) {
            collection.forEach(action);
        } else if (value instanceof Map<?, ?> map) {
            map.keySet().forEach(action);
            map.values().forEach(action);
        } else if (value instanceof Optional<?> optional) {
            optional.ifPresent(action);
        } else if (!(value instanceof ToolExecutionContext)) {
            // The fields of the JDK's other types are closed to us, and hold no entities.
            ReflectionUtils.doWithFields(
                    value.getClass(),
                    field -> action.accept(field.get(value)),
                    field -> !Modifier.isStatic(field.getModifiers())
                            && !field.getType().isPrimitive()
                            && field.trySetAccessible());
        }
    }
}
