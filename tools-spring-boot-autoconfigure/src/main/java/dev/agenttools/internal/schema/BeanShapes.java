package dev.agenttools.internal.schema;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.agenttools.internal.schema.ArgumentConvention.Declaration;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.AnnotationIntrospector;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.PropertyName;
import tools.jackson.databind.deser.SettableAnyProperty;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.util.NameTransformer;

/** Reads the properties of one record or bean. */
final class BeanShapes {

    private final TypeShapes types;
    private final JavaType type;
    private final BindingMapper.BeanView view;
    private final DeserializationConfig config;
    private final AnnotationIntrospector annotations;
    private final Map<String, BeanPropertyDefinition> definitions = new HashMap<>();
    private final List<Property> properties = new ArrayList<>();

    BeanShapes(TypeShapes types, JavaType type, BindingMapper.BeanView view) {
        this.types = types;
        this.type = type;
        this.view = view;
        this.config = types.context().getConfig();
        this.annotations = config.getAnnotationIntrospector();
        view.description().findProperties().forEach(definition -> definitions.put(definition.getName(), definition));
    }

    ObjectShape shape() {
        ValueInstantiator creators = view.parts().getValueInstantiator();
        Object blank = creators.canCreateUsingDefault() && !creators.canCreateFromObjectWith()
                ? creators.createUsingDefault(types.context())
                : null;
        List<SettableBeanProperty> settable = new ArrayList<>();
        view.parts().getProperties().forEachRemaining(settable::add);
        settable.removeIf(property -> property.isIgnorable()
                || property.isInjectionOnly()
                || property.getInjectableValueId() != null
                || view.parts().hasIgnorable(property.getName()));
        settable.sort(Comparator.comparingInt(this::positionInSource));
        for (SettableBeanProperty property : settable) {
            try {
                add(property, blank);
            } catch (InvalidDeclarationException ex) {
                throw ex.in(type.getRawClass().getSimpleName() + "." + javaNameOf(property));
            }
        }
        return PropertyRules.object(properties, additional());
    }

    /** Jackson sorts by the alphabet, but a model fills in the keys better in the order that the author chose. */
    private int positionInSource(SettableBeanProperty property) {
        Field field = fieldOf(property);
        return field == null ? Integer.MAX_VALUE : Fields.of(type.getRawClass()).indexOf(field);
    }

    private void add(SettableBeanProperty property, @Nullable Object blank) {
        NameTransformer unwrapping = annotations.findUnwrappingNameTransformer(config, property.getMember());
        if (unwrapping != null && new ClassShapes(types).ofClass(property.getType()) instanceof ObjectShape inner) {
            inner.properties().forEach(each -> properties.add(each.renamed(unwrapping.transform(each.name()))));
            return;
        }
        List<AnnotatedElement> elements = elementsOf(property);
        Declaration declaration = Conventions.merge(types.conventions().describe(elements), byJackson(property));
        ValueSpec spec = specOf(property, TypeUse.of(elements));
        boolean hasOwnDefault = hasInitializer(property, blank) || hasKotlinDefault(elements);
        Property plain =
                PropertyRules.property(declaration, property.getName(), property.getType(), spec, hasOwnDefault);
        properties.add(new Property(
                property.getName(),
                property.findAliases(config).stream()
                        .map(PropertyName::getSimpleName)
                        .toList(),
                plain.spec(),
                plain.required() || (property.isRequired() && plain.defaultNode() == null),
                plain.defaultNode()));
        Field field = fieldOf(property);
        if (field != null) {
            types.rememberKey(field, property.getName());
        }
    }

    private ValueSpec specOf(SettableBeanProperty property, TypeUse use) {
        AnnotatedMember member = property.getMember();
        for (var annotation : List.of(JsonTypeInfo.class, JsonIgnoreProperties.class, JsonIncludeProperties.class)) {
            if (member.hasAnnotation(annotation)) {
                throw new InvalidDeclarationException(
                        "@" + annotation.getSimpleName() + " is not supported on a property.", "Put it on the type.");
            }
        }
        boolean custom = annotations.findDeserializer(config, member) != null
                || annotations.findDeserializationConverter(config, member) != null
                || annotations.findContentDeserializer(config, member) != null
                || annotations.findDeserializationContentConverter(config, member) != null;
        if (!custom) {
            return types.specOf(property.getType(), use);
        }
        types.recordUse(property.getType());
        Shape unknown = property.getType().hasRawClass(String.class) ? SimpleShape.TEXT : SimpleShape.NOT_NULL;
        return types.specOf(unknown, property.getType(), use);
    }

    private Declaration byJackson(SettableBeanProperty property) {
        String description = property.getMetadata().getDescription();
        return new Declaration(
                "",
                description != null
                        ? description
                        : Javadocs.ofComponent(type.getRawClass(), javaNameOf(property))
                                .orElse(""),
                false,
                property.getMetadata().getDefaultValue());
    }

    private List<AnnotatedElement> elementsOf(SettableBeanProperty property) {
        List<AnnotatedElement> elements = new ArrayList<>();
        AnnotatedElement mutator = ArgumentIntrospector.elementOf(property.getMember());
        Field field = fieldOf(property);
        BeanPropertyDefinition definition = definitions.get(property.getName());
        if (mutator != null) {
            elements.add(mutator);
        }
        if (mutator instanceof Method setter) {
            elements.addAll(List.of(setter.getParameters()));
        }
        if (field != null) {
            elements.add(field);
        }
        if (definition != null && definition.hasGetter()) {
            elements.add(definition.getGetter().getAnnotated());
        }
        return elements;
    }

    private String javaNameOf(SettableBeanProperty property) {
        BeanPropertyDefinition definition = definitions.get(property.getName());
        return definition != null ? definition.getInternalName() : property.getName();
    }

    private @Nullable Field fieldOf(SettableBeanProperty property) {
        return Fields.named(type.getRawClass(), javaNameOf(property));
    }

    private boolean hasInitializer(SettableBeanProperty property, @Nullable Object blank) {
        Field field = blank == null ? null : Fields.named(blank.getClass(), javaNameOf(property));
        if (blank == null || field == null) {
            return false;
        }
        Object uninitialized = Array.get(Array.newInstance(field.getType(), 1), 0);
        return !Objects.equals(Fields.read(field, blank), uninitialized);
    }

    /** Only Jackson's Kotlin module calls a constructor with its defaults. */
    private boolean hasKotlinDefault(List<AnnotatedElement> elements) {
        return elements.get(0) instanceof Parameter parameter
                && KotlinSupport.hasDefault(parameter)
                && view.parts().getValueInstantiator().getClass().getName().contains(".kotlin.");
    }

    private ObjectShape.@Nullable AdditionalProperties additional() {
        SettableAnyProperty any = view.parts().getAnySetter();
        return any == null
                ? null
                : new ObjectShape.AdditionalProperties(
                        SimpleShape.TEXT, types.specOf(any.getType(), TypeUse.NONE), false);
    }
}
