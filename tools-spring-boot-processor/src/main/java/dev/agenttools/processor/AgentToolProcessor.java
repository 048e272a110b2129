package dev.agenttools.processor;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;

/**
 * Records the Javadoc of tools and records, from which the library takes descriptions, and fails the compilation for a
 * tool that could not start under any settings.
 *
 * <p>It looks at every class, because a record or an overriding method has no annotation to be found by. It claims no
 * annotation.
 */
@SupportedAnnotationTypes("*")
public final class AgentToolProcessor extends AbstractProcessor {

    private final Set<String> compiled = new LinkedHashSet<>();

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        remember(round.getRootElements());
        // Only the last round knows the types that other processors generate.
        if (round.processingOver()) {
            finish();
        }
        return false;
    }

    private void remember(Collection<? extends Element> elements) {
        for (TypeElement type : ElementFilter.typesIn(elements)) {
            if (type.getKind() != ElementKind.ANNOTATION_TYPE) {
                compiled.add(type.getQualifiedName().toString());
            }
            remember(type.getEnclosedElements());
        }
    }

    private void finish() {
        List<TypeElement> types = compiled.stream()
                .map(processingEnv.getElementUtils()::getTypeElement)
                .filter(Objects::nonNull)
                .toList();
        ToolFinder finder = new ToolFinder(processingEnv);
        ToolChecks checks = new ToolChecks(processingEnv);
        JavadocRecorder recorder = new JavadocRecorder(processingEnv);
        for (TypeElement type : types) {
            ToolClass found = finder.inspect(type);
            checks.check(found);
            found.tools().forEach(recorder::include);
        }
        types.forEach(recorder::write);
    }
}
