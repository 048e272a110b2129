package dev.agenttools.processor;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;

/** Finds the tool methods that Spring cannot proxy, or whose other advice would break the guards. */
record ProxyChecks(ProcessingEnvironment environment, Diagnostics diagnostics) {

    private static final List<String> WRAPPING = List.of(
            "org.springframework.scheduling.annotation.Async",
            "org.springframework.resilience.annotation.Retryable",
            "org.springframework.retry.annotation.Retryable");
    private static final List<String> TRANSACTIONAL =
            List.of("org.springframework.transaction.annotation.Transactional", "jakarta.transaction.Transactional");
    private static final List<String> LAZY = List.of(
            "java.util.concurrent.Future",
            "java.util.concurrent.CompletionStage",
            "java.util.stream.BaseStream",
            "java.io.InputStream",
            "java.io.Reader",
            "org.reactivestreams.Publisher");

    void check(ToolClass owner, ToolMethod tool) {
        checkReachable(owner, tool);
        for (String annotation : WRAPPING) {
            if (has(owner, tool, annotation)) {
                String name = "@" + annotation.substring(annotation.lastIndexOf('.') + 1);
                diagnostics.error(
                        owner,
                        tool,
                        name + " on a tool would wrap its guards, so timeouts and attempts would be miscounted.",
                        "Remove " + name + ".");
            }
        }
        if (TRANSACTIONAL.stream().anyMatch(annotation -> has(owner, tool, annotation))
                && isLazy(tool.method().getReturnType())
                && !optsOut(owner, tool)) {
            diagnostics.error(
                    owner,
                    tool,
                    "The tool is @Transactional, but its result is read after its transaction is over.",
                    "Return the finished value, such as a List, or remove @Transactional.");
        }
    }

    /** Whether a declaration opts out of the transaction. Start-up decides which declaration applies. */
    private static boolean optsOut(ToolClass owner, ToolMethod tool) {
        return Stream.concat(tool.declarations().stream(), Stream.of(owner.type()))
                .flatMap(element -> element.getAnnotationMirrors().stream())
                .anyMatch(annotation -> annotation.toString().matches(".*Transactional.*(NOT_SUPPORTED|NEVER).*"));
    }

    private void checkReachable(ToolClass owner, ToolMethod tool) {
        Set<Modifier> modifiers = tool.method().getModifiers();
        // With spring.aop.proxy-target-class=false, an interface's method is proxied without a subclass.
        boolean subclassed = tool.declarations().stream()
                .noneMatch(method -> ToolMethod.classOf(method).getKind().isInterface());
        if (modifiers.contains(Modifier.STATIC)) {
            unreachable(owner, tool, "a static method", "Remove 'static' from the method.");
        } else if (modifiers.contains(Modifier.PRIVATE)) {
            unreachable(owner, tool, "a private method", "Make the method public.");
        } else if (subclassed && modifiers.contains(Modifier.FINAL)) {
            unreachable(owner, tool, "a final method", "Remove 'final' from the method.");
        } else if (subclassed && owner.type().getModifiers().contains(Modifier.FINAL)) {
            unreachable(owner, tool, "in a final class", "Make the class a plain one that is not final.");
        }
    }

    private void unreachable(ToolClass owner, ToolMethod tool, String what, String fix) {
        diagnostics.error(
                owner, tool, "The tool is " + what + ", so Spring cannot proxy it and no guard would run.", fix);
    }

    private static boolean has(ToolClass owner, ToolMethod tool, String annotation) {
        return AnnotationUse.nearest(tool.declarations(), annotation).isPresent()
                || AnnotationUse.nearest(owner.hierarchy(), annotation).isPresent();
    }

    private boolean isLazy(TypeMirror returned) {
        Types types = environment.getTypeUtils();
        return returned.getKind() == TypeKind.DECLARED
                && LAZY.stream()
                        .map(environment.getElementUtils()::getTypeElement)
                        .filter(Objects::nonNull)
                        .anyMatch(lazy -> types.isSubtype(returned, types.erasure(lazy.asType())));
    }
}
