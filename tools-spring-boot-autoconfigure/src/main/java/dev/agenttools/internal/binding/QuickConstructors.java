package dev.agenttools.internal.binding;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import org.springframework.core.KotlinDetector;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.ValueInstantiators;
import tools.jackson.databind.deser.std.StdValueInstantiator;

/**
 * Calls the constructors of records by plain reflection. Jackson adapts a method handle anew for each object, which is
 * a seventh of the time that a long list of records takes to bind.
 */
final class QuickConstructors extends ValueInstantiators.Base {

    @Override
    public ValueInstantiator modifyValueInstantiator(
            DeserializationConfig config, BeanDescription.Supplier bean, ValueInstantiator standard) {
        // Only records, since the module for another language may want to wrap the standard one for its own classes.
        if (bean.getBeanClass().isRecord()
                && standard.getClass() == StdValueInstantiator.class
                && standard.getWithArgsCreator() != null
                && standard.getWithArgsCreator().getAnnotated() instanceof Constructor<?> constructor
                && !KotlinDetector.isKotlinType(bean.getBeanClass())
                && constructor.trySetAccessible()) {
            return new Reflective((StdValueInstantiator) standard, constructor);
        }
        return standard;
    }

    private static final class Reflective extends StdValueInstantiator {

        private final Constructor<?> constructor;

        Reflective(StdValueInstantiator standard, Constructor<?> constructor) {
            super(standard);
            this.constructor = constructor;
        }

        @Override
        public Object createFromObjectWith(DeserializationContext context, Object[] arguments) {
            try {
                return constructor.newInstance(arguments);
            } catch (ReflectiveOperationException ex) {
                Throwable cause = ex instanceof InvocationTargetException thrown ? thrown.getTargetException() : ex;
                if (cause instanceof Error error) {
                    throw error;
                }
                throw rewrapCtorProblem(context, cause);
            }
        }
    }
}
