package dev.agenttools.internal.redaction;

import dev.agenttools.internal.redaction.SecretNames.Kind;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Recognizes what stands after a secret's name and is no secret: a placeholder, a setting, a sentence. */
final class FalsePositives {

    private static final Set<String> LITERALS = Set.of(("null nil none undefined true false yes no on off n/a unset"
                    + " required optional missing invalid expired incorrect empty hidden redacted enabled disabled"
                    + " include omit same-origin inherit read write latest string")
            .split(" ", -1));

    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{[\\w.-]+(?::-?|:\\?.*|:\\$\\{[\\w.-]+})?}"
            + "|\\$?\\{\\{-?(?:[\\w.]*(?: .*)?|[\\w.]+}}.*)|[$#]\\{[a-zA-Z.]{3,}[(\\[].*}|#\\{[\\w.@]+}|\\$\\([a-zA-Z_]+[ )].*|\\$[A-Z][A-Z_]*\\d?|\\$\\d|%[A-Z_]+%"
            + "|%[sdv]|%\\(\\w+\\)s|\\{(?:[a-zA-Z_.]*(?:!r)?|\\d)}|<[a-zA-Z _-]+>|\\[(?:PROTECTED|FILTERED|HIDDEN|MASKED|null)?]"
            + "|[$:@](?i:[a-z_]*(?:password|token|secret|key))|(?i:your[_-][a-z_-]+)|[*•.…?~\\s-]+|[xX]{3,}");

    private static final Pattern VERSION =
            Pattern.compile("(?:[~^]|[<>]=? ?)\\d+(?:\\.[\\dx]+){0,2}(?:-[a-z0-9.]+)?(?:,? .*)?"
                    + "|v?\\d{1,3}\\.\\d{1,3}\\.[\\dx]{1,3}(?:[ (-].*)?|(?:npm|workspace|classpath):.*");

    private static final Pattern MESSAGE = Pattern.compile("(?i)(?:(?:the |this |your )?(?:password|field|size|length"
            + "|value|token) )?(?:must|should|cannot|can't|may not|does not|doesn't|is (?:required|too|not|invalid)"
            + "|too (?:short|long|weak)|at least|not (?:set|found|provided|valid|configured))\\b.*");

    private static final Pattern SENTENCE = Pattern.compile("(?s)(?:(?:The|An?|Your|This|If|Optional|Required)"
            + "|(?i:please|enter|use|see|choose|used|leave|invalid|missing|no such|you|we|it))[ ,].*"
            + "|[A-Z][a-z]+(?:,? [a-z]+){3,}\\."
            + "|(?:the|an?|your) .*\\b(?:password|token|key|secret|used?|for|of|to|that|which)\\b.*");

    private static final Pattern MORE_WORDS = Pattern.compile("[,.]? \\p{L}+(?![\\w.-]*[:=])");

    private static final Pattern AFTER_A_FLAG =
            Pattern.compile("options?|flags?|arguments?|parameters?|[a-z]{1,3}|with|when|[A-Z_]+|\\P{ASCII}+|\\[.*");

    /** A key's file, a page about it, or the colour of a token in an editor. */
    private static final Pattern REFERENCE = Pattern.compile(
            "[\\w./~-]+\\.(?:pem|key|der|json|p12|pfx|jks|txt|crt)|https?://[a-z0-9./#_-]+|#\\p{XDigit}{6}");

    private static final Pattern DIRECTORY = Pattern.compile("(?:/|[A-Z]:\\\\).*");

    private static final Pattern EXCEPTION = Pattern.compile("[A-Za-z.$]+(?:Exception|Error)(?::.*)?");

    private FalsePositives() {}

    static boolean isPlaceholder(String value) {
        return value.startsWith(Finding.MASK) || PLACEHOLDER.matcher(value).matches();
    }

    /** Whether this is what a validator says about a field. */
    static boolean isMessage(String value) {
        return value.indexOf(' ') > 0 && MESSAGE.matcher(value).matches();
    }

    static boolean isSentence(String value) {
        return value.indexOf(' ') > 0 && SENTENCE.matcher(value).matches();
    }

    /** Whether the value is harmless however it is written. */
    static boolean matches(Key key, String value) {
        return LITERALS.contains(value.toLowerCase(Locale.ROOT))
                || isPlaceholder(NamedValues.SCHEME.matcher(value).replaceFirst(""))
                || (value.length() < 3 && value.chars().noneMatch(Character::isLetterOrDigit))
                || isMessage(value)
                || VERSION.matcher(value).matches()
                || (key.kind() != Kind.PASSWORD && REFERENCE.matcher(value).matches())
                || (key.kind() != Kind.PASSWORD && value.endsWith(Finding.MASK))
                || (key.name().equalsIgnoreCase("pwd")
                        && DIRECTORY.matcher(value).matches());
    }

    /** Whether a value without quotes is harmless. */
    static boolean matchesUnquoted(Key key, Separator separator, int start, String whole) {
        String value = whole.endsWith(",") || whole.endsWith(";") ? whole.substring(0, whole.length() - 1) : whole;
        if (value.isEmpty() || matches(key, value)) {
            return true;
        }
        if (separator == Separator.BLANK) {
            return AFTER_A_FLAG.matcher(value).matches();
        }
        if (separator == Separator.EQUALS
                && (Text.isOneOf(key.before(), "?&;") || SecretNames.isVariable(key.name()))) {
            return false;
        }
        return SourceCode.is(key, separator, start, value)
                || (separator == Separator.COLON && isProse(key, start, value));
    }

    private static boolean isProse(Key key, int start, String value) {
        if (EXCEPTION.matcher(value).matches()) {
            return true;
        }
        if (value.indexOf(' ') > 0) {
            return isSentence(value);
        }
        // A scope such as secrets:write, or a sentence such as "Could not reset password: user not found"
        boolean scope = key.text().at(start - 1) == ':' && key.kind() != Kind.PASSWORD;
        return Words.isOrdinary(value) && (scope || key.text().matches(MORE_WORDS, start + value.length()));
    }
}
