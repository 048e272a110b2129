package dev.agenttools.processor;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** Finds the tools that a class declares or inherits. */
final class ToolFinder {

    private final Elements elements;
    private final Types types;

    ToolFinder(ProcessingEnvironment environment) {
        this.elements = environment.getElementUtils();
        this.types = environment.getTypeUtils();
    }

    ToolClass inspect(TypeElement type) {
        List<TypeElement> hierarchy = hierarchy(type);
        List<ExecutableElement> methods = hierarchy.stream()
                .flatMap(declaring -> ElementFilter.methodsIn(declaring.getEnclosedElements()).stream())
                .toList();
        Optional<AnnotationUse> onClass = AnnotationUse.nearest(hierarchy, AnnotationUse.AGENT_TOOL);
        if (onClass.isEmpty()
                && AnnotationUse.nearest(methods, AnnotationUse.AGENT_TOOL).isEmpty()) {
            return new ToolClass(hierarchy, List.of(), false, List.of());
        }
        List<ToolMethod> tools = new ArrayList<>();
        List<ExecutableElement> candidates = new ArrayList<>();
        List<ExecutableElement> rest = new ArrayList<>(methods);
        while (!rest.isEmpty()) {
            ExecutableElement method = rest.get(0);
            List<ExecutableElement> declarations = rest.stream()
                    .filter(other -> other.equals(method) || overrides(type, method, other))
                    .toList();
            rest.removeAll(declarations);
            boolean candidate = onClass.isPresent() && isCandidate(method);
            if (candidate) {
                candidates.add(method);
            }
            AnnotationUse.nearest(declarations, AnnotationUse.AGENT_TOOL)
                    .or(() -> onClass.filter(annotation -> candidate))
                    .ifPresent(annotation -> tools.add(new ToolMethod(declarations, annotation)));
        }
        return new ToolClass(hierarchy, tools, onClass.isPresent(), candidates);
    }

    /** Classes come before interfaces, as they do when Java picks a method. */
    private List<TypeElement> hierarchy(TypeElement type) {
        Set<TypeElement> found = new LinkedHashSet<>();
        found.add(type);
        collectParents(type, found);
        return found.stream()
                .sorted(Comparator.comparing(each -> each.getKind().isInterface()))
                .toList();
    }

    private void collectParents(TypeElement type, Set<TypeElement> found) {
        for (TypeMirror mirror : types.directSupertypes(type.asType())) {
            if (types.asElement(mirror) instanceof TypeElement parent
                    && !parent.getQualifiedName().contentEquals("java.lang.Object")
                    && found.add(parent)) {
                collectParents(parent, found);
            }
        }
    }

    private boolean overrides(TypeElement type, ExecutableElement method, ExecutableElement other) {
        return method.getSimpleName().equals(other.getSimpleName())
                && !other.getModifiers().contains(Modifier.PRIVATE)
                && types.isSubsignature(asMemberOf(type, method), asMemberOf(type, other));
    }

    private ExecutableType asMemberOf(TypeElement type, ExecutableElement method) {
        return (ExecutableType) types.asMemberOf((DeclaredType) type.asType(), method);
    }

    /** Leaves out what a class merely inherits from the JDK or Spring, as the library does. */
    private boolean isCandidate(ExecutableElement method) {
        String from = elements.getPackageOf(method).getQualifiedName() + ".";
        TypeElement object = elements.getTypeElement("java.lang.Object");
        return method.getModifiers().contains(Modifier.PUBLIC)
                && !method.getModifiers().contains(Modifier.STATIC)
                && !from.startsWith("org.springframework.")
                && !(method.isDefault() && from.startsWith("java."))
                && ElementFilter.methodsIn(object.getEnclosedElements()).stream()
                        .noneMatch(inherited -> elements.overrides(method, inherited, ToolMethod.classOf(method)));
    }
}
