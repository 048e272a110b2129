package dev.agenttools.internal.binding;

import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolConfig;
import dev.agenttools.ToolDefinition;
import dev.agenttools.internal.repair.ArgumentLimits;
import dev.agenttools.internal.schema.ArgumentConvention;
import dev.agenttools.internal.schema.ConstraintScan;
import dev.agenttools.internal.schema.Conventions;
import dev.agenttools.internal.schema.Fields;
import dev.agenttools.internal.schema.InvalidDeclarationException;
import dev.agenttools.internal.schema.PropertyRules;
import dev.agenttools.internal.schema.Signature;
import dev.agenttools.internal.schema.SignatureReader;
import dev.agenttools.internal.schema.TypeShapes;
import dev.agenttools.internal.validation.ConstraintCheck;
import dev.agenttools.internal.validation.Validators;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Builds the binder of each tool. It asks for the application's beans only when a tool first needs them. */
public final class ArgumentBinders {

    private final ArgumentLimits limits;
    private final ConfigurableListableBeanFactory beans;
    private final SingletonSupplier<TypeShapes> types;
    private @Nullable Validators validators;

    /**
     * Creates the factory.
     *
     * @param mapper the application's mapper, if it has one
     * @param beans where a Jakarta validator is looked for, whose API may be absent
     */
    public ArgumentBinders(
            ToolConfig.Arguments limits,
            Supplier<@Nullable JsonMapper> mapper,
            ConfigurableListableBeanFactory beans,
            Supplier<List<ArgumentConvention>> conventions) {
        this.limits = new ArgumentLimits(limits.maxSize().toBytes(), limits.maxDepth());
        this.beans = beans;
        this.types = SingletonSupplier.of(
                () -> new TypeShapes(mapper.get(), new Conventions(conventions.get(), beans::resolveEmbeddedValue)));
    }

    /**
     * Builds the binder of a bean's method.
     *
     * @param method the most specific declaration, and no bridge; those that it overrides may hold its annotations
     * @param beanType the class against which generics are resolved
     * @throws InvalidToolException if the parameters cannot be a tool's
     */
    public MethodBinder forMethod(Method method, Class<?> beanType, BindingRules rules) {
        return build(() -> InvalidToolException.placeOf(method), shapes -> {
            Signature signature = new SignatureReader(method, beanType, shapes).read();
            PropertyRules.checkTopLevelKeys(signature.shape());
            ConstraintCheck constraints =
                    constraintsOf(signature, signature.constrained() ? method : null, beanType, shapes);
            return new InvokingBinder(method, beanType, shapes, signature, limits, rules, constraints);
        });
    }

    /**
     * Builds the binder of a definition, from its raw schema if it takes a {@link JsonNode} and else from its type.
     *
     * @throws InvalidToolException if the schema or the type cannot be a tool's
     */
    public ArgumentBinder forDefinition(ToolDefinition tool, BindingRules rules) {
        String place = "Tool '" + tool.name() + "'";
        if (tool.argumentType() == JsonNode.class) {
            try {
                return new RawBinder(tool.inputSchema(), limits, rules);
            } catch (InvalidDeclarationException ex) {
                throw ex.at(place);
            }
        }
        return build(() -> place, shapes -> {
            Signature signature = Signature.ofObject(tool.argumentType(), shapes);
            PropertyRules.checkTopLevelKeys(signature.shape());
            return new TypedBinder(
                    shapes, signature, limits, rules, constraintsOf(signature, null, Object.class, shapes));
        });
    }

    private <B> B build(Supplier<String> place, Function<TypeShapes, B> builder) {
        TypeShapes shapes = types.obtain();
        try {
            synchronized (shapes) {
                return builder.apply(shapes);
            }
        } catch (InvalidDeclarationException ex) {
            throw ex.at(place.get());
        } catch (StackOverflowError endless) {
            throw new InvalidToolException(
                    place.get(),
                    "A type or a default among its arguments expands without end.",
                    "Let a recursive type contain itself unchanged, and give that property no default.");
        } catch (JacksonException ex) {
            throw new InvalidToolException(
                    place.get(),
                    "Jackson cannot read its arguments: " + ex.getOriginalMessage(),
                    "Correct the type's constructors or annotations.",
                    ex);
        }
    }

    private @Nullable ConstraintCheck constraintsOf(
            Signature signature, @Nullable Method method, Class<?> beanType, TypeShapes shapes) {
        List<JavaType> roots = new ArrayList<>();
        for (int i = 0; i < signature.keys().length; i++) {
            if (signature.keys()[i] != null) {
                roots.add(signature.types().get(i));
            }
        }
        Set<Class<?>> classes = new HashSet<>();
        for (JavaType type : shapes.reachableFrom(roots)) {
            if (!type.isContainerType() && !type.isEnumType() && !Fields.isPlatform(type.getRawClass())) {
                classes.add(type.getRawClass());
            }
        }
        if (classes.stream().noneMatch(ConstraintScan::isConstrained)) {
            if (method == null) {
                return null;
            }
            classes.clear();
        }
        if (validators == null && ClassUtils.isPresent("jakarta.validation.Validator", beans.getBeanClassLoader())) {
            validators = Validators.find(beans);
        }
        if (validators == null) {
            throw new InvalidDeclarationException(
                    "Its arguments have Jakarta constraints, but there is no validator to enforce them.",
                    "Add spring-boot-starter-validation, or remove the constraints.");
        }
        validators.verifyDeclarations(classes, method, beanType);
        return new ConstraintCheck(validators, shapes, classes, method, signature.keys());
    }
}
