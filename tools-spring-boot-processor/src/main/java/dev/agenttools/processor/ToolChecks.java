package dev.agenttools.processor;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Modifier;

/** Finds the mistakes that would stop start-up whatever the settings and profiles are. */
final class ToolChecks {

    private static final Pattern NAME = Pattern.compile("[a-zA-Z_][a-zA-Z0-9_-]{0,63}");
    private static final Pattern DURATION = Pattern.compile("none|\\d*\\.?\\d+(e-?\\d{1,2})?|(\\d*\\.?\\d+\\s*"
            + "(ns|us|ms|millis|milliseconds?|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)\\s*)+");

    private final Diagnostics diagnostics;
    private final ProxyChecks proxies;
    private final ParameterChecks parameters;

    ToolChecks(ProcessingEnvironment environment) {
        this.diagnostics = new Diagnostics(environment.getMessager());
        this.proxies = new ProxyChecks(environment, diagnostics);
        this.parameters = new ParameterChecks(diagnostics);
    }

    void check(ToolClass owner) {
        if (owner.annotated() && owner.candidates().size() != 1) {
            // A subclass may yet supply the one method.
            if (!owner.type().getModifiers().contains(Modifier.ABSTRACT)) {
                diagnostics.error(
                        owner,
                        "@AgentTool on a class needs exactly one public method, but it has %s."
                                .formatted(owner.candidates().isEmpty() ? "none" : owner.candidates()),
                        "Move @AgentTool to each method that is a tool.");
            }
            return;
        }
        // Two classes may share a name between profiles, but one bean has all its tools or none.
        Map<String, ToolMethod> byName = new HashMap<>();
        for (ToolMethod tool : owner.tools()) {
            proxies.check(owner, tool);
            parameters.check(owner, tool);
            if (!tool.annotation().composed()) {
                checkName(owner, tool, byName);
                checkSettings(owner, tool);
            }
        }
    }

    private void checkName(ToolClass owner, ToolMethod tool, Map<String, ToolMethod> byName) {
        String name = tool.name();
        ToolMethod first = byName.putIfAbsent(name.replaceAll("[_-]", "").toLowerCase(Locale.ROOT), tool);
        if (!NAME.matcher(name).matches()) {
            diagnostics.error(
                    owner,
                    tool,
                    "The name '%s' does not match %s, so providers would reject it.".formatted(name, NAME),
                    "Use up to 64 letters, digits, '_' and '-', and start with a letter or '_'.");
        } else if (first != null) {
            diagnostics.error(
                    owner,
                    tool,
                    "The name '%s' is taken by %s, ignoring case, '_' and '-'.".formatted(name, first.place()),
                    "Give one of them another name.");
        }
    }

    private void checkSettings(ToolClass owner, ToolMethod tool) {
        AnnotationUse annotation = tool.annotation();
        for (String attribute : List.of("timeout", "cacheTtl")) {
            annotation
                    .text(attribute)
                    .filter(text -> !text.isBlank() && !isDuration(text))
                    .ifPresent(text -> diagnostics.error(
                            owner,
                            tool,
                            "Its %s '%s' is not a duration.".formatted(attribute, text),
                            "Write a number with a unit (250ms, 5s, 2m), a bare number of seconds (0.5), or none."));
        }
        boolean repeatable = annotation.value("readOnly", Boolean.class).orElse(false)
                || annotation.value("idempotent", Boolean.class).orElse(false);
        boolean retries = annotation.value("maxAttempts", Integer.class).orElse(0) > 1;
        boolean caches = annotation.text("cacheTtl").orElse("").matches(".*[1-9].*");
        if (!repeatable && (retries || caches)) {
            String asked = retries ? "retries" : "caching";
            diagnostics.note(owner, tool, "It asks for " + asked + ", but is neither read-only nor idempotent.");
        }
    }

    private static boolean isDuration(String text) {
        String clean = text.strip().toLowerCase(Locale.ROOT);
        try {
            return DURATION.matcher(clean).matches() || (clean.startsWith("p") && Duration.parse(clean) != null);
        } catch (DateTimeParseException ex) {
            return false;
        }
    }
}
