package dev.agenttools.internal.schema;

import com.fasterxml.jackson.annotation.JsonSetter;
import dev.agenttools.internal.repair.MemoryBudget;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.deser.BeanDeserializerBuilder;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/**
 * A copy of the application's mapper that keeps its view of classes (names, mix-ins, creators, custom types) and none of
 * its lenience. It remembers what Jackson found in each class, so that the schema comes from the very view that binds.
 */
public final class BindingMapper {

    private final Map<JavaType, BeanView> views = new ConcurrentHashMap<>();
    private final JsonMapper mapper;

    /** A class as Jackson is about to bind it. For a class with a builder, this is the builder. */
    record BeanView(BeanDescription description, BeanDeserializerBuilder parts) {}

    public BindingMapper(@Nullable JsonMapper application, Conventions conventions, Function<JavaType, Shape> shapes) {
        mapper = (application != null
                        ? application.rebuild()
                        : JsonMapper.builder().findAndAddModules())
                .disable(JsonReadFeature.values())
                .disable(DeserializationFeature.values())
                .enable(
                        DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
                        DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                        DeserializationFeature.FAIL_ON_INVALID_SUBTYPE,
                        DeserializationFeature.FAIL_ON_UNRESOLVED_OBJECT_IDS,
                        DeserializationFeature.WRAP_EXCEPTIONS)
                .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS, JsonNodeFeature.READ_NULL_PROPERTIES)
                .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
                .disable(StreamReadFeature.STRICT_DUPLICATE_DETECTION, StreamReadFeature.INCLUDE_SOURCE_IN_LOCATION)
                .disable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES, MapperFeature.USE_GETTERS_AS_SETTERS)
                .changeDefaultNullHandling(unused -> JsonSetter.Value.empty())
                .defaultMergeable(null)
                .nodeFactory(MemoryBudget.NODES)
                .deactivateDefaultTyping()
                .clearProblemHandlers()
                .addModule(new StrictModule(conventions, shapes))
                .build();
    }

    public JsonMapper mapper() {
        return mapper;
    }

    /** The context that the mapper made for one of its parsers. */
    public static DeserializationContext contextOf(JsonParser parser) {
        return (DeserializationContext) parser.objectReadContext();
    }

    @Nullable
    BeanView viewOf(JavaType type) {
        return views.get(type);
    }

    /** This module is registered last, so its deserializers take precedence over the application's. */
    @SuppressWarnings("serial")
    private final class StrictModule extends SimpleModule {

        private final Conventions conventions;
        private final ScalarDeserializers scalars;

        StrictModule(Conventions conventions, Function<JavaType, Shape> shapes) {
            super("agent-tools-arguments");
            this.conventions = conventions;
            this.scalars = new ScalarDeserializers(shapes);
            addAbstractTypeMapping(Set.class, LinkedHashSet.class);
            setDeserializerModifier(new ValueDeserializerModifier() {
                @Override
                public BeanDeserializerBuilder updateBuilder(
                        DeserializationConfig config, BeanDescription.Supplier bean, BeanDeserializerBuilder parts) {
                    views.put(bean.getType(), new BeanView(bean.get(), parts));
                    return parts;
                }
            });
        }

        @Override
        public void setupModule(JacksonModule.SetupContext context) {
            super.setupModule(context);
            context.addDeserializers(scalars);
            context.addKeyDeserializers(scalars);
            context.addValueInstantiators(new InitializingInstantiator.Installer());

            context.appendAnnotationIntrospector(new ArgumentIntrospector.DefaultTypeInfo());
            context.insertAnnotationIntrospector(new ArgumentIntrospector(conventions));
        }
    }
}
