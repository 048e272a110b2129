package dev.agenttools.internal.schema;

import dev.agenttools.internal.schema.ArgumentConvention.Declaration;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.ParameterNameDiscoverer;
import org.springframework.util.ReflectionUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ValueDeserializer;

/** Reads the signature of one method, with what the methods that it overrides declare. */
public final class SignatureReader {

    private static final ParameterNameDiscoverer NAMES = new DefaultParameterNameDiscoverer();

    private final Method method;
    private final TypeShapes types;
    private final JavaType bean;
    private final List<JavaType> parameterTypes;
    private final List<Method> declarations = new ArrayList<>();

    public SignatureReader(Method method, Class<?> beanType, TypeShapes types) {
        this.method = method;
        this.types = types;
        this.bean = types.context().constructType(beanType);
        this.parameterTypes = parameterTypesOf(method);
        declarations.add(method);
        addOverridden(beanType);
    }

    private void addOverridden(@Nullable Class<?> type) {
        if (type == null || type == Object.class) {
            return;
        }
        if (type != method.getDeclaringClass()) {
            for (Method other : ReflectionUtils.getDeclaredMethods(type)) {
                if (isOverridden(other) && !declarations.contains(other)) {
                    declarations.add(other);
                }
            }
        }
        addOverridden(type.getSuperclass());
        for (Class<?> implemented : type.getInterfaces()) {
            addOverridden(implemented);
        }
    }

    private boolean isOverridden(Method other) {
        if (!other.getName().equals(method.getName())
                || other.getParameterCount() != method.getParameterCount()
                || other.isBridge()
                || Modifier.isPrivate(other.getModifiers())) {
            return false;
        }
        List<JavaType> otherTypes = parameterTypesOf(other);
        return IntStream.range(0, otherTypes.size())
                .allMatch(
                        i -> otherTypes.get(i).hasRawClass(parameterTypes.get(i).getRawClass()));
    }

    private List<JavaType> parameterTypesOf(Method declaration) {
        JavaType owner = bean.findSuperType(declaration.getDeclaringClass());
        List<JavaType> resolved = new ArrayList<>();
        for (Type type : declaration.getGenericParameterTypes()) {
            resolved.add(types.context()
                    .getTypeFactory()
                    .resolveMemberType(type, (owner != null ? owner : bean).getBindings()));
        }
        return resolved;
    }

    public Signature read() {
        @Nullable String[] javaNames = NAMES.getParameterNames(method);
        @Nullable String[] keys = new String[parameterTypes.size()];
        List<Property> properties = new ArrayList<>();
        List<Target> targets = new ArrayList<>();
        boolean constrained = ConstraintScan.hasConstraints(new TypeUse(
                declarations.stream()
                        .flatMap(declaration -> List.of(declaration.getAnnotations()).stream())
                        .toList(),
                List.of(),
                null));
        for (int i = 0; i < keys.length; i++) {
            JavaType type = parameterTypes.get(i);
            if (types.conventions().injects(type.getRawClass())) {
                continue;
            }
            List<Parameter> elements = new ArrayList<>();
            for (Method declaration : declarations) {
                elements.add(declaration.getParameters()[i]);
            }
            TypeUse use = TypeUse.of(elements);
            Property property = property(i, javaNames == null ? null : javaNames[i], elements, use);
            constrained |= ConstraintScan.hasConstraints(use);
            keys[i] = property.name();
            properties.add(property);
            targets.add(new Target(i, TypeShapes.isOptional(type), types.deserializerOf(type)));
        }
        ObjectShape shape = PropertyRules.object(properties, null);
        return new Signature(shape, keys, parameterTypes, constrained, new Parameters(shape, targets, keys.length));
    }

    private Property property(int index, @Nullable String javaName, List<Parameter> elements, TypeUse use) {
        Declaration declared = types.conventions().describe(elements);
        String key = declared.name().isEmpty() ? javaName : declared.name();
        if (key == null) {
            throw new InvalidDeclarationException(
                    "The names of its parameters are not in the class file, so a model would not know what to send.",
                    "Compile with -parameters, or name each with @ToolArg(name = ...).");
        }
        if (declared.description().isEmpty()) {
            String javadoc = Javadocs.ofParameter(method, index).orElse("");
            declared = Conventions.merge(declared, new Declaration("", javadoc, false, null));
        }
        try {
            JavaType type = parameterTypes.get(index);
            return PropertyRules.property(
                    declared, key, type, types.specOf(type, use), KotlinSupport.hasDefault(elements.get(0)));
        } catch (InvalidDeclarationException ex) {
            throw ex.in("Parameter '" + key + "'");
        }
    }

    private record Target(int index, boolean isOptional, ValueDeserializer<Object> deserializer) {}

    /** Reads each key straight into its parameter. The shape has been checked, so every key is one of them. */
    private record Parameters(ObjectShape shape, List<Target> targets, int count) implements Signature.Deserializer {

        @Override
        public @Nullable Object[] read(JsonParser parser, DeserializationContext context) {
            @Nullable Object[] arguments = new Object[count];
            for (String key = parser.nextName(); key != null; key = parser.nextName()) {
                Target target = targets.get(shape.positionOf(key));
                try {
                    if (parser.nextToken() != JsonToken.VALUE_NULL) {
                        arguments[target.index()] = target.deserializer().deserialize(parser, context);
                    } else if (target.isOptional()) {
                        arguments[target.index()] = target.deserializer().getNullValue(context);
                    }
                } catch (RuntimeException ex) {
                    throw JacksonException.wrapWithPath(ex, Parameters.class, key);
                }
            }
            return arguments;
        }
    }
}
