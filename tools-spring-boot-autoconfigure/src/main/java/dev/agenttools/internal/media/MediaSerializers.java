package dev.agenttools.internal.media;

import com.fasterxml.jackson.annotation.JsonFormat;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.module.SimpleSerializers;
import tools.jackson.databind.ser.std.StdScalarSerializer;

/**
 * Writes media anywhere in a value as its label, where Jackson would write Base64. The media itself goes to the
 * {@link MediaCollector} that the writer has as an attribute under that class.
 */
public final class MediaSerializers extends SimpleSerializers {

    private static final long serialVersionUID = 1L;

    @Override
    public @Nullable ValueSerializer<?> findSerializer(
            SerializationConfig config, JavaType type, BeanDescription.Supplier bean, JsonFormat.Value format) {
        return MediaTypes.isMedia(type.getRawClass()) ? new Label() : null;
    }

    private static final class Label extends StdScalarSerializer<Object> {

        Label() {
            super(Object.class);
        }

        @Override
        public void serialize(Object value, JsonGenerator out, SerializationContext context) {
            out.writeString(
                    context.getAttribute(MediaCollector.class) instanceof MediaCollector collector
                            ? collector.add(value)
                            : "[Media left out]");
        }
    }
}
