package dev.agenttools.internal.schema;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.springframework.core.KotlinDetector;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.AbstractDeserializer;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.bean.BeanDeserializer;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.deser.bean.BuilderBasedDeserializer;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.introspect.AnnotatedClass;
import tools.jackson.databind.jsontype.NamedType;
import tools.jackson.databind.jsontype.TypeDeserializer;

/** Reads the shape of an application's class off the deserializer that Jackson built for it. */
final class ClassShapes {

    private final TypeShapes types;
    private final DeserializationContext context;
    private final DeserializationConfig config;

    ClassShapes(TypeShapes types) {
        this.types = types;
        this.context = types.context();
        this.config = context.getConfig();
    }

    Shape of(JavaType type) {
        Class<?> raw = type.getRawClass();
        if (types.conventions().injects(raw)) {
            throw new InvalidDeclarationException(
                    raw.getSimpleName() + " is supplied by the caller, so it cannot be a part of a model's arguments.",
                    "Make it a parameter of the method.");
        }
        if (Fields.isPlatform(raw)) {
            throw unsupported(type, "it has no JSON form that is safe to read");
        }
        if (ScalarDeserializers.isUnionOfScalars(raw)) {
            return UnionShape.of(Arrays.stream(raw.getPermittedSubclasses())
                    .map(subtype -> types.specOf(context.constructType(subtype), TypeUse.NONE)
                            .shape())
                    .toList());
        }
        TypeDeserializer hierarchy = context.findTypeDeserializer(type);
        return hierarchy != null ? ofHierarchy(type, hierarchy) : ofClass(type);
    }

    /** The shape of exactly this class, without any subtypes. */
    Shape ofClass(JavaType type) {
        types.recordUse(type);
        ValueDeserializer<?> deserializer = context.findContextualValueDeserializer(type, null);
        while (deserializer instanceof DelegatingDeserializer wrapper) {
            deserializer = wrapper.getDelegatee();
        }
        if (deserializer instanceof AbstractDeserializer) {
            throw new InvalidDeclarationException(
                    type.getRawClass().getSimpleName() + " is abstract, and its subtypes are not known.",
                    "Make it sealed, list them with @JsonSubTypes, or use a record.");
        }
        if (!(deserializer instanceof BeanDeserializerBase bean)) {
            if (KotlinDetector.isInlineClass(type.getRawClass())
                    && deserializer.getClass().getName().contains(".kotlin.")) {
                // Jackson's Kotlin module reads a value class as the value that it wraps.
                Field wrapped = Fields.of(type.getRawClass()).get(0);
                return types.specOf(context.constructType(wrapped.getGenericType()), TypeUse.NONE)
                        .shape();
            }
            // Only the application's own deserializer knows what it takes.
            return SimpleShape.NOT_NULL;
        }
        BindingMapper.BeanView view = types.binding().viewOf(bean.getValueType());
        if (view == null || !(bean instanceof BeanDeserializer || bean instanceof BuilderBasedDeserializer)) {
            throw unsupported(type, "it is not read from an object's keys");
        }
        ValueInstantiator creators = bean.getValueInstantiator();
        boolean fromKeys = creators.canCreateFromObjectWith()
                || (creators.canCreateUsingDefault()
                        && view.parts().getProperties().hasNext());
        List<Shape> wrapped = fromKeys && !creators.canCreateUsingDelegate() ? List.of() : wrappedBy(creators);
        if (!wrapped.isEmpty()) {
            return UnionShape.of(wrapped);
        }
        if (!fromKeys && !creators.canCreateUsingDefault()) {
            throw new InvalidDeclarationException(
                    type.getRawClass().getSimpleName() + " has no constructor that Jackson can call.",
                    "Make it a record or a static class with a @JsonCreator, and compile with -parameters.");
        }
        return new BeanShapes(types, type, view).shape();
    }

    /** Returns the shapes that the delegating creators accept. Several make a union, such as string-or-integer. */
    private List<Shape> wrappedBy(ValueInstantiator creators) {
        List<Shape> shapes = new ArrayList<>();
        if (creators.canCreateFromString()) {
            shapes.add(SimpleShape.TEXT);
        }
        if (creators.canCreateFromBigInteger()) {
            shapes.add(NumberShape.BIG_INTEGER);
        } else if (creators.canCreateFromLong() || creators.canCreateFromInt()) {
            shapes.add(creators.canCreateFromLong() ? NumberShape.LONG : NumberShape.INT);
        }
        if (creators.canCreateFromBigDecimal() || creators.canCreateFromDouble()) {
            shapes.add(creators.canCreateFromBigDecimal() ? NumberShape.DECIMAL : NumberShape.DOUBLE);
        }
        if (creators.canCreateFromBoolean()) {
            shapes.add(SimpleShape.BOOLEAN);
        }
        if (creators.canCreateUsingDelegate()) {
            shapes.add(
                    types.specOf(creators.getDelegateType(config), TypeUse.NONE).shape());
        }
        if (creators.canCreateUsingArrayDelegate()) {
            shapes.add(types.specOf(creators.getArrayDelegateType(config), TypeUse.NONE)
                    .shape());
        }
        return shapes;
    }

    private Shape ofHierarchy(JavaType base, TypeDeserializer hierarchy) {
        AnnotatedClass annotated = context.introspectClassAnnotations(base);
        List<NamedType> subtypes =
                new ArrayList<>(config.getSubtypeResolver().collectAndResolveSubtypesByTypeId(config, annotated));
        // Jackson's order changes from run to run, which would spoil a provider's prompt cache.
        subtypes.sort(
                Comparator.comparing((NamedType subtype) -> subtype.getType().getName())
                        .thenComparing(subtype -> String.valueOf(subtype.getName())));
        List<Shape> members = new ArrayList<>();
        Set<Class<?>> seen = new HashSet<>();
        for (NamedType subtype : subtypes) {
            Class<?> raw = subtype.getType();
            if (!Modifier.isAbstract(raw.getModifiers()) && base.isTypeOrSuperTypeOf(raw) && seen.add(raw)) {
                members.add(member(context.constructSpecializedType(base, raw), subtype, hierarchy));
            }
        }
        if (members.isEmpty()) {
            throw new InvalidDeclarationException(
                    base.getRawClass().getSimpleName() + " has no known subtypes.",
                    "Make it sealed, or list them with @JsonSubTypes.");
        }
        return UnionShape.of(members);
    }

    private Shape member(JavaType type, NamedType subtype, TypeDeserializer hierarchy) {
        if (type.isEnumType() || !(ofClass(type) instanceof ObjectShape object)) {
            throw unsupported(type, "a subtype must be an object, unless all of a sealed type's wrap a @JsonValue");
        }
        JsonTypeInfo.As inclusion = hierarchy.getTypeInclusion();
        String key = hierarchy.getPropertyName();
        if (inclusion == null || (inclusion == JsonTypeInfo.As.PROPERTY && key == null)) {
            // Jackson deduces the subtype from its keys.
            return object;
        }
        JsonTypeInfo.Id mechanism = hierarchy.getTypeIdResolver().getMechanism();
        String id = subtype.hasName() && (mechanism == JsonTypeInfo.Id.NAME || mechanism == JsonTypeInfo.Id.SIMPLE_NAME)
                ? subtype.getName()
                : hierarchy.getTypeIdResolver().idFromValueAndType(context, null, type.getRawClass());
        return switch (inclusion) {
            case PROPERTY, EXISTING_PROPERTY -> {
                if (object.positionOf(key) >= 0 && !isVisible(type)) {
                    throw new InvalidDeclarationException(
                            "The property '%s' of %s would not be bound, since that key names the subtype."
                                    .formatted(key, type.getRawClass().getSimpleName()),
                            "Rename it, or use @JsonTypeInfo with another property or with visible = true.");
                }
                yield object.withDiscriminator(key, id);
            }
            case WRAPPER_OBJECT -> new ObjectShape(List.of(new Property(id, object, true)), null);
            default -> throw unsupported(type, "its @JsonTypeInfo uses " + inclusion + ", and not a property");
        };
    }

    private boolean isVisible(JavaType type) {
        JsonTypeInfo declared = context.introspectClassAnnotations(type).getAnnotation(JsonTypeInfo.class);
        return declared != null && (declared.visible() || declared.include() == JsonTypeInfo.As.EXISTING_PROPERTY);
    }

    static InvalidDeclarationException unsupported(JavaType type, String reason) {
        return new InvalidDeclarationException(
                "The type " + type.getRawClass().getSimpleName() + " is not supported as an argument: " + reason + ".",
                "Use a string, number, enum, java.time type, record, bean, list or map.");
    }
}
