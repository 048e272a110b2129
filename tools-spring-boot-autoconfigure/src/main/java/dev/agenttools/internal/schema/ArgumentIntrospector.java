package dev.agenttools.internal.schema;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.PropertyName;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedClass;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;

/** Tells Jackson the keys that {@code @ToolArg} and other conventions give. */
@SuppressWarnings("serial")
final class ArgumentIntrospector extends NopAnnotationIntrospector {

    private final Conventions conventions;

    ArgumentIntrospector(Conventions conventions) {
        this.conventions = conventions;
    }

    /** The reflective element, which Jackson does not give for a parameter. */
    static @Nullable AnnotatedElement elementOf(Annotated member) {
        if (member instanceof AnnotatedParameter parameter) {
            return ((Executable) parameter.getOwner().getAnnotated()).getParameters()[parameter.getIndex()];
        }
        return member.getAnnotated();
    }

    @Override
    public @Nullable PropertyName findNameForDeserialization(MapperConfig<?> config, Annotated member) {
        AnnotatedElement element = elementOf(member);
        String name =
                element == null ? "" : conventions.describe(List.of(element)).name();
        return name.isEmpty() ? null : PropertyName.construct(name);
    }

    @Override
    public @Nullable PropertyName findNameForSerialization(MapperConfig<?> config, Annotated member) {
        return findNameForDeserialization(config, member);
    }

    /** Gives a {@code type} key to the hierarchies that list their subtypes but do not say how to tell them apart. */
    static final class DefaultTypeInfo extends NopAnnotationIntrospector {

        @Override
        public JsonTypeInfo.@Nullable Value findPolymorphicTypeInfo(MapperConfig<?> config, Annotated annotated) {
            Class<?> type = annotated.getRawType();
            boolean listsSubtypes = annotated instanceof AnnotatedClass
                    && Modifier.isAbstract(type.getModifiers())
                    && !type.isEnum()
                    && !Fields.isPlatform(type)
                    && (type.isSealed() || annotated.hasAnnotation(JsonSubTypes.class))
                    && !annotated.hasAnnotation(JsonDeserialize.class);
            return listsSubtypes && !ScalarDeserializers.isUnionOfScalars(type)
                    ? JsonTypeInfo.Value.from(Default.class.getAnnotation(JsonTypeInfo.class))
                    : null;
        }

        @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
        private interface Default {}
    }
}
