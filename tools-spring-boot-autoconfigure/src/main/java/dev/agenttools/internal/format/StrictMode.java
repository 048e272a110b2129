package dev.agenttools.internal.format;

import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The constraints that each provider's strict mode carries. What a provider does not document counts as refused. */
enum StrictMode {
    OPENAI,
    ANTHROPIC;

    private static final Set<String> FORMATS =
            Set.of("date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid");

    /** Lookaround, flags, backreferences, boundaries, and the syntax that only Java has. */
    private static final Pattern BEYOND_PLAIN_REGEX =
            Pattern.compile("\\(\\?[^:]|\\\\[1-9bBkpPAzZGQhHRX]|[*+?}]\\+|&&");

    /** Whether a constraint may stand on a schema of this type. */
    boolean carries(String type, String keyword, JsonNode value) {
        return switch (keyword) {
            case "format" ->
                type.equals("string")
                        && (FORMATS.contains(value.asString(""))
                                || (this == ANTHROPIC && value.asString("").equals("uri")));
            case "pattern" ->
                type.equals("string")
                        && !BEYOND_PLAIN_REGEX.matcher(value.asString("")).find();
            case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf" ->
                this == OPENAI && (type.equals("integer") || type.equals("number")) && value.isNumber();
            case "minItems" -> type.equals("array") && (this == OPENAI || value.asInt(2) <= 1);
            case "maxItems" -> type.equals("array") && this == OPENAI;
            case "default" -> this == ANTHROPIC && Scalars.fits(type, value);
            default -> false;
        };
    }
}
