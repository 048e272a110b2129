package dev.agenttools.internal.schema;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.logging.LogFactory;
import org.springframework.core.BridgeMethodResolver;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/**
 * The Javadoc that {@code tools-spring-boot-processor} recorded, as plain text. Everything is empty for a class that
 * was compiled without it.
 *
 * <p>Each class has its own resource, {@code META-INF/agent-tools/<binary name>.properties}. In version 1, the key of a
 * method is {@code name(erased,parameter.Types)}, that of a parameter adds {@code #index}, and that of a record
 * component is {@code #name}.
 */
public final class Javadocs {

    private static final String VERSION = "1";
    private static final String INHERIT = "{@inheritDoc}";

    private static final ClassValue<Properties> RECORDED = new ClassValue<>() {
        @Override
        protected Properties computeValue(Class<?> type) {
            return load(type);
        }
    };

    private Javadocs() {}

    /** The main text of a method, or else of the nearest method that it overrides. */
    public static Optional<String> of(Method method) {
        return inherited(method, "");
    }

    /** The {@code @param} text of a method's parameter, or else that of the nearest method that it overrides. */
    public static Optional<String> ofParameter(Method method, int index) {
        return inherited(method, "#" + index);
    }

    /** The {@code @param} text of a record's component, by its Java name. */
    public static Optional<String> ofComponent(Class<?> record, String name) {
        return Optional.ofNullable(RECORDED.get(record).getProperty("#" + name));
    }

    private static Optional<String> inherited(Method given, String suffix) {
        Method method = BridgeMethodResolver.findBridgedMethod(given);
        String text = INHERIT;
        for (Class<?> type : hierarchy(method.getDeclaringClass())) {
            Properties recorded = RECORDED.get(type);
            if (recorded.isEmpty()) {
                continue;
            }
            for (Method candidate : type.getDeclaredMethods()) {
                if (isOrOverrides(method, candidate)) {
                    text = text.replace(INHERIT, recorded.getProperty(key(candidate) + suffix, INHERIT));
                }
            }
        }
        return Optional.of(text.replace(INHERIT, "").strip()).filter(found -> !found.isEmpty());
    }

    /** Classes come before interfaces, as they do when Java picks a method. */
    private static Set<Class<?>> hierarchy(Class<?> start) {
        Set<Class<?>> types = new LinkedHashSet<>();
        for (Class<?> type = start; type != null && type != Object.class; type = type.getSuperclass()) {
            types.add(type);
        }
        addInterfaces(start, types);
        return types;
    }

    private static void addInterfaces(Class<?> type, Set<Class<?>> types) {
        for (Class<?> direct : type.getInterfaces()) {
            if (types.add(direct)) {
                addInterfaces(direct, types);
            }
        }
        if (type.getSuperclass() != null) {
            addInterfaces(type.getSuperclass(), types);
        }
    }

    private static boolean isOrOverrides(Method method, Method candidate) {
        if (candidate.equals(method)) {
            return true;
        }
        if (candidate.isBridge()
                || Modifier.isPrivate(candidate.getModifiers())
                || !candidate.getName().equals(method.getName())
                || candidate.getParameterCount() != method.getParameterCount()) {
            return false;
        }
        Class<?>[] types = method.getParameterTypes();
        return Arrays.equals(types, candidate.getParameterTypes())
                || IntStream.range(0, types.length)
                        .allMatch(i -> types[i]
                                == ResolvableType.forMethodParameter(candidate, i, method.getDeclaringClass())
                                        .toClass());
    }

    private static String key(Method method) {
        return Arrays.stream(method.getParameterTypes())
                .map(ClassUtils::getQualifiedName)
                .collect(Collectors.joining(",", method.getName() + "(", ")"));
    }

    private static Properties load(Class<?> type) {
        Properties recorded = new Properties();
        String resource = "/META-INF/agent-tools/" + type.getName() + ".properties";
        try (InputStream in = type.getResourceAsStream(resource)) {
            if (in == null) {
                return recorded;
            }
            recorded.load(in);
        } catch (IOException ex) {
            throw new UncheckedIOException("Cannot read " + resource, ex);
        }
        if (!VERSION.equals(recorded.getProperty("version"))) {
            LogFactory.getLog(Javadocs.class)
                    .warn("The Javadoc of " + type.getName() + " is ignored, because it was recorded in another format."
                            + " Compile it with the tools-spring-boot-processor of this library's version.");
            recorded.clear();
        }
        return recorded;
    }
}
