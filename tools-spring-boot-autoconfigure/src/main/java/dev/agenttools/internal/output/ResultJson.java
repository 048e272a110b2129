package dev.agenttools.internal.output;

import dev.agenttools.internal.media.MediaSerializers;
import org.springframework.util.ClassUtils;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.ValueSerializerModifier;
import tools.jackson.databind.ser.bean.BeanSerializerBase;
import tools.jackson.databind.ser.impl.UnsupportedTypeSerializer;
import tools.jackson.databind.util.StdDateFormat;

/** Derives the writer of results from the application's mapper: compact, with ISO times, and failing on unreadable objects. */
final class ResultJson {

    private ResultJson() {}

    static ObjectWriter writer(JsonMapper application, JacksonModule secretAnnotations) {
        SimpleModule hibernate = new SimpleModule(ResultJson.class.getName() + ".hibernate");
        if (ClassUtils.isPresent("org.hibernate.proxy.HibernateProxy", ResultJson.class.getClassLoader())) {
            HibernateProxies.addTo(hibernate);
        }
        return application
                .rebuild()
                .defaultDateFormat(new StdDateFormat())
                .disable(
                        DateTimeFeature.WRITE_DATES_AS_TIMESTAMPS,
                        DateTimeFeature.WRITE_DATE_KEYS_AS_TIMESTAMPS,
                        DateTimeFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
                .disable(SerializationFeature.INDENT_OUTPUT, SerializationFeature.WRAP_ROOT_VALUE)
                // Otherwise an object without getters would reach the model as "{}", which looks like an answer.
                .enable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
                .addModule(new SimpleModule(ResultJson.class.getName())
                        .setSerializers(new ForeignJsonTrees())
                        .setSerializerModifier(new RefusePending()))
                .addModule(new SimpleModule(MediaSerializers.class.getName()).setSerializers(new MediaSerializers()))
                .addModule(hibernate)
                .addModule(secretAnnotations)
                .build()
                .writer();
    }

    /** Keeps a nested future or publisher from being written as its own state, such as {@code {"done":true}}. */
    private static final class RefusePending extends ValueSerializerModifier {

        private static final long serialVersionUID = 1L;

        @Override
        public ValueSerializer<?> modifySerializer(
                SerializationConfig config, BeanDescription.Supplier bean, ValueSerializer<?> serializer) {
            if (serializer instanceof BeanSerializerBase && StreamedResults.isPending(bean.getBeanClass())) {
                return new UnsupportedTypeSerializer(
                        bean.getType(),
                        "A " + bean.getBeanClass().getName() + " is read only as a tool's whole result, not inside it");
            }
            return serializer;
        }
    }
}
