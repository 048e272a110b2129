package dev.agenttools.processor;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;

/**
 * An annotation and the element that it is written on.
 *
 * @param composed whether it is the application's own annotation, whose attributes only Spring can merge
 */
record AnnotationUse(Element element, AnnotationMirror mirror, boolean composed) {

    static final String AGENT_TOOL = "dev.agenttools.AgentTool";
    static final String TOOL_ARG = "dev.agenttools.ToolArg";

    /** Finds an annotation on an element, or one that is composed of it. */
    static Optional<AnnotationUse> find(Element element, String annotation) {
        return element.getAnnotationMirrors().stream()
                .filter(mirror -> isOrIsComposedOf(mirror, annotation, new HashSet<>()))
                .map(mirror ->
                        new AnnotationUse(element, mirror, !nameOf(mirror).equals(annotation)))
                .min(Comparator.comparing(AnnotationUse::composed));
    }

    /** The annotation on the first element that has it. */
    static Optional<AnnotationUse> nearest(List<? extends Element> elements, String annotation) {
        return elements.stream()
                .flatMap(element -> find(element, annotation).stream())
                .findFirst();
    }

    static String nameOf(AnnotationMirror mirror) {
        return ((TypeElement) mirror.getAnnotationType().asElement())
                .getQualifiedName()
                .toString();
    }

    private static boolean isOrIsComposedOf(AnnotationMirror mirror, String annotation, Set<String> seen) {
        String name = nameOf(mirror);
        return name.equals(annotation)
                || (!name.startsWith("java.")
                        && seen.add(name)
                        && mirror.getAnnotationType().asElement().getAnnotationMirrors().stream()
                                .anyMatch(meta -> isOrIsComposedOf(meta, annotation, seen)));
    }

    /** An attribute that is written out. One that is left at its default, or does not compile, is empty. */
    <T> Optional<T> value(String attribute, Class<T> type) {
        return mirror.getElementValues().entrySet().stream()
                .filter(entry -> !composed && entry.getKey().getSimpleName().contentEquals(attribute))
                .map(entry -> entry.getValue().getValue())
                .filter(value -> type.isInstance(value) && !"<error>".equals(value))
                .map(type::cast)
                .findFirst();
    }

    Optional<String> text(String attribute) {
        return value(attribute, String.class).filter(text -> !text.isEmpty());
    }
}
