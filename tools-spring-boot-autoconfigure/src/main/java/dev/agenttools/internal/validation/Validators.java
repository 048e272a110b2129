package dev.agenttools.internal.validation;

import dev.agenttools.internal.schema.InvalidDeclarationException;
import jakarta.validation.ConstraintDeclarationException;
import jakarta.validation.ConstraintDefinitionException;
import jakarta.validation.ConstraintValidator;
import jakarta.validation.ConstraintValidatorFactory;
import jakarta.validation.MessageInterpolator;
import jakarta.validation.Path;
import jakarta.validation.TraversableResolver;
import jakarta.validation.Validator;
import jakarta.validation.ValidatorFactory;
import jakarta.validation.metadata.PropertyDescriptor;
import jakarta.validation.spi.ValidationProvider;
import java.lang.annotation.Annotation;
import java.lang.annotation.ElementType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Locale;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.validation.MessageInterpolatorFactory;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.validation.beanvalidation.LocalValidatorFactoryBean;
import org.springframework.validation.beanvalidation.SpringConstraintValidatorFactory;

/** Finds the application's validator, or starts one. It loads only where the Jakarta Validation API is present. */
public final class Validators {

    private final Validator validator;
    private final @Nullable Validator dryRun;

    private Validators(Validator found) {
        if (found instanceof ValidatorFactory factory) {
            validator = BoundedValidation.install(factory.usingContext())
                    .messageInterpolator(new EnglishInterpolator(factory.getMessageInterpolator()))
                    .traversableResolver(new NoCascade(factory.getTraversableResolver()))
                    .getValidator();
            dryRun = factory.usingContext()
                    .constraintValidatorFactory(new AlwaysValidFactory())
                    .getValidator();
        } else {
            validator = found;
            dryRun = null;
        }
    }

    /** Returns null if there is no provider. */
    public static @Nullable Validators find(ConfigurableListableBeanFactory beans) {
        Validator declared = beans.getBeanProvider(Validator.class).getIfUnique();
        if (declared != null) {
            return new Validators(declared);
        }
        if (!hasProvider(beans.getBeanClassLoader())) {
            return null;
        }
        LocalValidatorFactoryBean own = new LocalValidatorFactoryBean();
        own.setConstraintValidatorFactory(new SpringConstraintValidatorFactory(beans));
        own.setMessageInterpolator(new MessageInterpolatorFactory().getObject());
        own.afterPropertiesSet();
        return new Validators(own);
    }

    private static boolean hasProvider(@Nullable ClassLoader loader) {
        try {
            return ServiceLoader.load(ValidationProvider.class, loader).stream()
                    .findAny()
                    .isPresent();
        } catch (ServiceConfigurationError missingClass) {
            return false;
        }
    }

    Validator get() {
        return validator;
    }

    /**
     * Validates nulls, without running any of the application's code. A provider notices only then that a constraint
     * does not fit its type, as with {@code @Size} on a number.
     */
    public void verifyDeclarations(Set<Class<?>> classes, @Nullable Method method, Class<?> beanType) {
        if (dryRun == null) {
            return;
        }
        try {
            for (Class<?> type : classes) {
                for (PropertyDescriptor property :
                        dryRun.getConstraintsForClass(type).getConstrainedProperties()) {
                    dryRun.validateValue(type, property.getPropertyName(), null);
                }
            }
            if (method != null && !Modifier.isAbstract(beanType.getModifiers())) {
                Object blank = new SpringObjenesis().newInstance(beanType, false);
                dryRun.forExecutables().validateParameters(blank, method, new Object[method.getParameterCount()]);
            }
        } catch (ConstraintDeclarationException | ConstraintDefinitionException ex) {
            throw new InvalidDeclarationException(
                    "The validator cannot enforce its constraints: " + ex.getMessage(), "Correct them.");
        }
    }

    private static final class AlwaysValidFactory implements ConstraintValidatorFactory {

        @Override
        @SuppressWarnings("unchecked")
        public <T extends ConstraintValidator<?, ?>> T getInstance(Class<T> type) {
            ConstraintValidator<Annotation, Object> alwaysValid = (value, context) -> true;
            return (T) alwaysValid;
        }

        @Override
        public void releaseInstance(ConstraintValidator<?, ?> instance) {}
    }

    /** The rest of the message is English, whatever the locale of the server or of the request. */
    private record EnglishInterpolator(MessageInterpolator delegate) implements MessageInterpolator {

        @Override
        public String interpolate(String template, Context context) {
            BoundedValidation.countViolation();
            return delegate.interpolate(template, context, Locale.ENGLISH);
        }

        @Override
        public String interpolate(String template, Context context, Locale locale) {
            return interpolate(template, context);
        }
    }

    /** {@link ConstraintCheck} visits every nested object itself, so a cascade would only check them again. */
    private record NoCascade(TraversableResolver delegate) implements TraversableResolver {

        @Override
        public boolean isReachable(Object bean, Path.Node property, Class<?> root, Path path, ElementType kind) {
            return delegate.isReachable(bean, property, root, path, kind);
        }

        @Override
        public boolean isCascadable(Object bean, Path.Node property, Class<?> root, Path path, ElementType kind) {
            return false;
        }
    }
}
