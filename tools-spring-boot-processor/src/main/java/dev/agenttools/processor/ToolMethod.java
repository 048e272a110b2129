package dev.agenttools.processor;

import java.util.List;
import java.util.Objects;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;

/**
 * A tool as one class has it.
 *
 * @param declarations the method and those that it overrides, the most specific first
 * @param annotation the nearest {@code @AgentTool}, on one of them or on a class
 */
record ToolMethod(List<ExecutableElement> declarations, AnnotationUse annotation) {

    static TypeElement classOf(ExecutableElement method) {
        return (TypeElement) Objects.requireNonNull(method.getEnclosingElement());
    }

    ExecutableElement method() {
        return declarations.get(0);
    }

    String name() {
        return annotation.text("name").orElse(method().getSimpleName().toString());
    }

    /** Such as {@code OrderTools.refund(String, BigDecimal)}. */
    String place() {
        return classOf(method()).getSimpleName() + "."
                + method().toString()
                        .replaceAll("\\b(?:\\p{Lower}\\w*\\.)+(?=\\w)", "")
                        .replace(",", ", ");
    }

    /** Whether the annotation is on the method's own class, whose comment is then about this tool. */
    boolean isAnnotatedOnItsClass() {
        return annotation.element().equals(classOf(method()));
    }
}
