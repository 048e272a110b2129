package dev.agenttools.processor;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;

/** Finds the mistakes in parameters that no Jackson setting could mend. */
record ParameterChecks(Report report) {

    private static final Set<TypeKind> WHOLE = Set.of(TypeKind.BYTE, TypeKind.SHORT, TypeKind.INT, TypeKind.LONG);

    /** The library reads many spellings of a number, so this is only what cannot be one. */
    private static final Pattern WORDS = Pattern.compile("[\\p{L} ]+");

    void check(ToolClass owner, ToolMethod tool) {
        Set<String> names = new HashSet<>();
        for (VariableElement parameter : tool.method().getParameters()) {
            // An overridden method's annotations, or Jackson's, may give the parameter another name or type.
            Optional<Annotated> arg = Annotated.find(parameter, Annotated.TOOL_ARG);
            if ((arg.isEmpty() && tool.declarations().size() > 1) || !isPlain(parameter)) {
                continue;
            }
            String name = arg.flatMap(found -> found.text("name"))
                    .orElse(parameter.getSimpleName().toString());
            if (!names.add(name)) {
                report.error(owner, tool, "Two parameters are named '" + name + "'.", "Give one of them another name.");
            }
            arg.flatMap(found -> found.text("defaultValue"))
                    .filter(text -> WHOLE.contains(parameter.asType().getKind())
                            && WORDS.matcher(text).matches())
                    .ifPresent(text -> report.error(
                            owner,
                            tool,
                            "The default '%s' of '%s' is not an integer.".formatted(text, name),
                            "Write it in digits."));
        }
    }

    private static boolean isPlain(VariableElement parameter) {
        return !parameter.asType().toString().endsWith("ToolExecutionContext")
                && parameter.getAnnotationMirrors().stream()
                        .map(Annotated::nameOf)
                        .allMatch(name -> name.equals(Annotated.TOOL_ARG) || name.startsWith("jakarta.validation."));
    }
}
