package dev.agenttools.test;

import dev.agenttools.ToolConfig;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.test.context.AnnotatedClassFinder;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.context.SpringBootTestContextBootstrapper;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;

/** Starts the beans that an {@link AgentToolTest} names, in place of the application. */
final class AgentToolTestContextBootstrapper extends SpringBootTestContextBootstrapper {

    @Override
    protected Class<?>[] getOrFindConfigurationClasses(MergedContextConfiguration config) {
        return Stream.of(annotationOn(config.getTestClass()).tools(), config.getClasses())
                .flatMap(Stream::of)
                .distinct()
                .toArray(Class<?>[]::new);
    }

    @Override
    protected String[] getProperties(Class<?> testClass) {
        return Stream.concat(
                        Stream.of(
                                ToolConfig.PREFIX + ".store=local",
                                ApplicationPackage.PROPERTY + "=" + applicationPackageOf(testClass)),
                        Stream.of(annotationOn(testClass).properties()))
                .toArray(String[]::new);
    }

    @Override
    protected WebEnvironment getWebEnvironment(Class<?> testClass) {
        return WebEnvironment.NONE;
    }

    private static String applicationPackageOf(Class<?> testClass) {
        try {
            Class<?> application = new AnnotatedClassFinder(SpringBootConfiguration.class).findFromClass(testClass);
            return (application == null ? testClass : application).getPackageName();
        } catch (IllegalStateException severalApplications) {
            return testClass.getPackageName();
        }
    }

    private static AgentToolTest annotationOn(Class<?> testClass) {
        return Objects.requireNonNull(TestContextAnnotationUtils.findMergedAnnotation(testClass, AgentToolTest.class));
    }
}
