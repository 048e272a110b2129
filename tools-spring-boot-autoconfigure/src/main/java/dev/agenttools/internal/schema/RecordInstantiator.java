package dev.agenttools.internal.schema;

import org.springframework.core.KotlinDetector;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.std.StdValueInstantiator;
import tools.jackson.databind.introspect.AnnotatedConstructor;

/**
 * Creates records by plain reflection. Jackson adapts a method handle anew for each object, which is a third
 * of the time that a long list of records takes to bind.
 */
@SuppressWarnings("serial")
final class RecordInstantiator extends StdValueInstantiator {

    private RecordInstantiator(StdValueInstantiator standard) {
        super(standard);
    }

    /** Leaves alone an instantiator that a module has changed, as Kotlin's does for default values. */
    static ValueInstantiator orStandard(Class<?> type, ValueInstantiator standard) {
        return type.isRecord()
                        && !KotlinDetector.isKotlinType(type)
                        && standard.getClass() == StdValueInstantiator.class
                        && standard.getWithArgsCreator() instanceof AnnotatedConstructor creator
                        && creator.getAnnotated().trySetAccessible()
                ? new RecordInstantiator((StdValueInstantiator) standard)
                : standard;
    }

    @Override
    public Object createFromObjectWith(DeserializationContext context, Object[] arguments) {
        try {
            return ((AnnotatedConstructor) getWithArgsCreator()).getAnnotated().newInstance(arguments);
        } catch (ReflectiveOperationException ex) {
            if (ex.getCause() instanceof Error error) {
                throw error;
            }
            throw rewrapCtorProblem(context, ex);
        }
    }
}
