package dev.agenttools.test;

import dev.agenttools.AgentTool;
import dev.agenttools.Toolset;
import dev.agenttools.internal.support.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.core.type.MethodMetadata;
import org.springframework.util.StringUtils;

/** Reads the names of tool methods and their toolsets from class files, without loading a class. */
final class DeclaredNames {

    private static final List<String> MARKERS =
            List.of(AgentTool.class.getName(), "org.springframework.ai.tool.annotation.Tool");

    private DeclaredNames() {}

    /** The folded names in a package and below it. */
    static Set<String> in(String basePackage) {
        Set<String> names = new HashSet<>();
        ClassPathScanningCandidateComponentProvider scanner = new ClassPathScanningCandidateComponentProvider(false);
        scanner.addIncludeFilter((type, factory) -> {
            collect(type.getAnnotationMetadata(), names);
            return false;
        });
        scanner.findCandidateComponents(basePackage);
        return names;
    }

    private static void collect(AnnotationMetadata type, Set<String> names) {
        // Any class may inherit tool methods, and is then their toolset.
        String simpleName = StringUtils.unqualify(type.getClassName().replace('$', '.'));
        names.add(nameOf(type.getAnnotations().get(Toolset.class), simpleName));
        for (String marker : MARKERS) {
            for (MethodMetadata method : type.getAnnotatedMethods(marker)) {
                names.add(nameOf(method.getAnnotations().get(marker), method.getMethodName()));
            }
        }
        MergedAnnotation<AgentTool> onClass = type.getAnnotations().get(AgentTool.class);
        if (onClass.isPresent()) {
            type.getDeclaredMethods().forEach(method -> names.add(nameOf(onClass, method.getMethodName())));
        }
    }

    private static String nameOf(MergedAnnotation<?> annotation, String fallback) {
        return Names.fold(annotation
                .getValue("name", String.class)
                .filter(name -> !name.isBlank())
                .orElse(fallback));
    }
}
