package dev.agenttools.internal.schema;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.util.ClassUtils;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.ValueInstantiators;
import tools.jackson.databind.deser.bean.PropertyValueBuffer;
import tools.jackson.databind.deser.std.StdValueInstantiator;
import tools.jackson.databind.introspect.BeanPropertyDefinition;

/**
 * Passes a field's initializer to the constructor when the field's key is absent. Jackson prefers an all-arguments
 * constructor to the no-argument one beside it, and would overwrite the initializer with null or zero.
 */
final class InitializingInstantiator extends StdValueInstantiator {

    private final Map<String, Field> fields = new HashMap<>();

    private InitializingInstantiator(StdValueInstantiator standard, BeanDescription bean) {
        super(standard);
        for (BeanPropertyDefinition property : bean.findProperties()) {
            Field field = Fields.ofProperty(bean.getBeanClass(), property.getInternalName());
            if (field != null) {
                fields.put(property.getName(), field);
            }
        }
    }

    /** A final field gets its value from a constructor, so the no-argument one only gives it a placeholder. */
    static boolean canFill(SettableBeanProperty parameter, @Nullable Field field) {
        return field != null
                && !Modifier.isFinal(field.getModifiers())
                && ClassUtils.isAssignable(parameter.getType().getRawClass(), field.getType());
    }

    @Override
    public Object createFromObjectWith(
            DeserializationContext context, SettableBeanProperty[] parameters, PropertyValueBuffer given) {
        Object initialized = null;
        for (SettableBeanProperty parameter : parameters) {
            Field field = fields.get(parameter.getName());
            if (!given.hasParameter(parameter)
                    && parameter.getInjectableValueId() == null
                    && field != null
                    && canFill(parameter, field)) {
                // A new instance gives each call its own lists, ids and timestamps.
                initialized = initialized != null ? initialized : createUsingDefault(context);
                given.assignParameter(parameter, Fields.read(field, initialized));
            }
        }
        return super.createFromObjectWith(context, parameters, given);
    }

    /** Installs the instantiator for classes that have both kinds of constructor, and the one for records. */
    static final class Installer extends ValueInstantiators.Base {

        @Override
        public ValueInstantiator modifyValueInstantiator(
                DeserializationConfig config, BeanDescription.Supplier bean, ValueInstantiator standard) {
            // Jackson's Kotlin module fills in defaults itself, and fails on any instantiator but the standard one.
            boolean applies = standard.getClass() == StdValueInstantiator.class
                    && standard.canCreateUsingDefault()
                    && standard.canCreateFromObjectWith()
                    && !bean.getBeanClass().isRecord()
                    && !KotlinDetector.isKotlinType(bean.getBeanClass());
            return applies
                    ? new InitializingInstantiator((StdValueInstantiator) standard, bean.get())
                    : RecordInstantiator.orStandard(bean.getBeanClass(), standard);
        }
    }
}
