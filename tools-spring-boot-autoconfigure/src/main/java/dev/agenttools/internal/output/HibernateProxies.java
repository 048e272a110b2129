package dev.agenttools.internal.output;

import org.hibernate.Hibernate;
import org.hibernate.proxy.HibernateProxy;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.ValueSerializerModifier;
import tools.jackson.databind.ser.std.StdConvertingSerializer;
import tools.jackson.databind.util.StdConverter;

/** Writes a lazy relation as its entity, without the proxy's own properties. It is loaded only with Hibernate. */
final class HibernateProxies extends ValueSerializerModifier {

    private static final long serialVersionUID = 1L;

    static void addTo(SimpleModule module) {
        module.setSerializerModifier(new HibernateProxies());
    }

    @Override
    public ValueSerializer<?> modifySerializer(
            SerializationConfig config, BeanDescription.Supplier bean, ValueSerializer<?> serializer) {
        return HibernateProxy.class.isAssignableFrom(bean.getBeanClass())
                ? new StdConvertingSerializer(new StdConverter<HibernateProxy, Object>() {
                    @Override
                    public Object convert(HibernateProxy proxy) {
                        return Hibernate.unproxy(proxy);
                    }
                })
                : serializer;
    }
}
