package dev.agenttools.internal.redaction;

import dev.agenttools.NotSecret;
import dev.agenttools.Secret;
import java.util.List;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.PropertyName;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ser.BeanPropertyWriter;
import tools.jackson.databind.ser.ValueSerializerModifier;

/** Applies {@link Secret} and {@link NotSecret} while a result is serialized. */
final class SecretAnnotations extends ValueSerializerModifier {

    private static final long serialVersionUID = 1L;

    /** False if no redactor will read the JSON, because nothing would remove the tags again. */
    private final boolean tagging;

    SecretAnnotations(boolean tagging) {
        this.tagging = tagging;
    }

    @Override
    public List<BeanPropertyWriter> changeProperties(
            SerializationConfig config, BeanDescription.Supplier bean, List<BeanPropertyWriter> properties) {
        properties.replaceAll(property -> {
            if (property.getAnnotation(Secret.class) != null) {
                return new Masked(property, property.getFullName());
            }
            boolean tagged = tagging && property.getAnnotation(NotSecret.class) != null && !property.isUnwrapping();
            return tagged
                    ? new Tagged(property, PropertyName.construct(property.getName() + KeptValues.TAG))
                    : property;
        });
        return properties;
    }

    private static final class Masked extends BeanPropertyWriter {

        Masked(BeanPropertyWriter property, PropertyName name) {
            super(property, name);
        }

        @Override
        protected BeanPropertyWriter _new(PropertyName name) {
            return new Masked(this, name);
        }

        @Override
        public void serializeAsProperty(Object bean, JsonGenerator json, SerializationContext context)
                throws Exception {
            if (get(bean) == null) {
                super.serializeAsProperty(bean, json, context);
            } else {
                json.writeStringProperty(getName(), Finding.MASK);
            }
        }

        @Override
        public void serializeAsElement(Object bean, JsonGenerator json, SerializationContext context) throws Exception {
            json.writeString(get(bean) == null ? null : Finding.MASK);
        }
    }

    private static final class Tagged extends BeanPropertyWriter {

        Tagged(BeanPropertyWriter property, PropertyName name) {
            super(property, name);
        }

        @Override
        protected BeanPropertyWriter _new(PropertyName name) {
            return new Tagged(this, name);
        }

        /** Jackson's filters and {@code @JsonIgnoreProperties} select a property by this name. */
        @Override
        public String getName() {
            return super.getName().replace(KeptValues.TAG, "");
        }
    }
}
