package dev.agenttools.processor;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;

/** Finds the invalid parameters that no Jackson setting could fix. */
record ParameterChecks(Diagnostics diagnostics) {

    private static final Set<TypeKind> INTEGER_TYPES =
            Set.of(TypeKind.BYTE, TypeKind.SHORT, TypeKind.INT, TypeKind.LONG);

    /** The library accepts many spellings of a number, so only plain words are reported. */
    private static final Pattern WORDS = Pattern.compile("[\\p{L} ]+");

    void check(ToolClass owner, ToolMethod tool) {
        Set<String> names = new HashSet<>();
        for (VariableElement parameter : tool.method().getParameters()) {
            // An overridden method's annotations, or Jackson's, may give the parameter another name or type.
            Optional<AnnotationUse> arg = AnnotationUse.find(parameter, AnnotationUse.TOOL_ARG);
            if ((arg.isEmpty() && tool.declarations().size() > 1) || !hasOnlyKnownAnnotations(parameter)) {
                continue;
            }
            String name = arg.flatMap(found -> found.text("name"))
                    .orElse(parameter.getSimpleName().toString());
            if (!names.add(name)) {
                diagnostics.error(
                        owner, tool, "Two parameters are named '" + name + "'.", "Give one of them another name.");
            }
            arg.flatMap(found -> found.text("defaultValue"))
                    .filter(text -> INTEGER_TYPES.contains(parameter.asType().getKind())
                            && WORDS.matcher(text).matches())
                    .ifPresent(text -> diagnostics.error(
                            owner,
                            tool,
                            "The default '%s' of '%s' is not an integer.".formatted(text, name),
                            "Write it in digits."));
        }
    }

    private static boolean hasOnlyKnownAnnotations(VariableElement parameter) {
        return !parameter.asType().toString().endsWith("ToolExecutionContext")
                && parameter.getAnnotationMirrors().stream()
                        .map(AnnotationUse::nameOf)
                        .allMatch(
                                name -> name.equals(AnnotationUse.TOOL_ARG) || name.startsWith("jakarta.validation."));
    }
}
