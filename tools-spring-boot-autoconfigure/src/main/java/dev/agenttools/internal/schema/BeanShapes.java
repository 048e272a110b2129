package dev.agenttools.internal.schema;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.agenttools.internal.schema.ArgumentConvention.Declaration;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.AnnotationIntrospector;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.deser.CreatorProperty;
import tools.jackson.databind.deser.SettableAnyProperty;
import tools.jackson.databind.deser.SettableBeanProperty;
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

        List<SettableBeanProperty> settable = new ArrayList<>();
        view.parts().getProperties().forEachRemaining(settable::add);
        settable.removeIf(property -> property.isIgnorable()
                || property.isInjectionOnly()
                || property.getInjectableValueId() != null
                || view.parts().hasIgnorable(property.getName()));
        Initializers initializers = new Initializers(view.parts().getValueInstantiator(), settable, types.context());
        settable.removeIf(property -> initializers.isSingularAdder(javaNameOf(property), type.getRawClass())
                || SwaggerSchema.on(elementsOf(property)).isHidden());
        settable.sort(Comparator.comparingInt(this::positionInSource));
        for (SettableBeanProperty property : settable) {
            try {
                if (!isConstructorsNameForSetter(property, settable)) {
                    add(property, initializers.includes(property, javaNameOf(property)));
                }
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

    /** Jackson sees two properties in a constructor's {@code isActive} and the {@code setActive} of the same field. */
    private boolean isConstructorsNameForSetter(SettableBeanProperty property, List<SettableBeanProperty> all) {
        Field field = fieldOf(property);
        return property instanceof CreatorProperty
                && field != null
                && all.stream().anyMatch(other -> !(other instanceof CreatorProperty) && field.equals(fieldOf(other)));
    }

    private void add(SettableBeanProperty property, boolean hasInitializer) {
        NameTransformer unwrapping = annotations.findUnwrappingNameTransformer(config, property.getMember());
        if (unwrapping != null && new ClassShapes(types).ofClass(property.getType()) instanceof ObjectShape inner) {
            inner.properties().forEach(each -> properties.add(each.renamed(unwrapping.transform(each.name()))));
            return;
        }
        List<AnnotatedElement> elements = elementsOf(property);
        SpringParameters.checkProperty(property.getType().getRawClass(), elements);
        SwaggerSchema swagger = SwaggerSchema.on(elements);
        Declaration declaration = Conventions.merge(types.conventions().describe(elements), swagger.declaration());
        ValueSpec spec = swagger.constrain(specOf(property, TypeUse.of(elements)));
        Property plain = PropertyRules.property(
                Conventions.merge(declaration, byJackson(property)),
                property.getName(),
                property.getType(),
                spec,
                hasInitializer || hasKotlinDefault(elements),
                swagger);
        Field field = fieldOf(property);
        properties.add(new Property(
                property.getName(),
                aliasesOf(property, field),
                plain.spec(),
                plain.required() || (property.isRequired() && plain.defaultNode() == null),
                plain.defaultNode()));
        if (field != null) {
            types.rememberKey(field, property.getName());
        }
    }

    private List<String> aliasesOf(SettableBeanProperty property, @Nullable Field field) {
        List<String> aliases = new ArrayList<>();
        property.findAliases(config).forEach(alias -> aliases.add(alias.getSimpleName()));
        if (field != null && !field.getName().equals(javaNameOf(property))) {
            aliases.add(field.getName());
        }
        return aliases;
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
        return Fields.ofProperty(type.getRawClass(), javaNameOf(property));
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
