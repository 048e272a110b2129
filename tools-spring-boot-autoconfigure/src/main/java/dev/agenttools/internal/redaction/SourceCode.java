package dev.agenttools.internal.redaction;

import dev.agenttools.internal.redaction.SecretNames.Kind;
import java.util.regex.Pattern;

/** Recognizes a type or an expression after a secret's name. In source code, only a string in quotes is a secret. */
final class SourceCode {

    private static final String QUOTE = "\\\\*[\"']";

    private static final String MEMBERS = "(?:(?:\\??\\.|::|->)#?[A-Za-z_]\\w*+){0,8}";

    private static final Pattern TYPE = Pattern.compile(
            "(?:&?str|[sS]tring|int|number|bool(?:ean)?|bytes|any|unknown"
                    + "|Secret(?:Str|String)|CharArray|char\\[]|(?:typing\\.)?[A-Z][a-z]+[<\\[][A-Za-z, |]+[>\\]])\\??(?:[ ,;)=|\\[].*)?");

    /** What is an expression whatever the separator. A generated password may hold a bracket, but not in this way. */
    private static final Pattern EXPRESSION = Pattern.compile(String.join(
            "|",
            "(?:new|await|yield|typeof|function|async|lambda) [\\w.<>]*[(\\[]",
            "!?(?:this|self|process\\.env|os|req|request|config|settings|props|args|options|opts|var|env)\\.[#A-Za-z_]",
            "[$&]?(?:[a-z]?[A-Za-z_][a-z_]{2}|[A-Z]{3}|[a-z]{1,2}(?=\\.))[A-Za-z_]*+" + MEMBERS + "(?:\\[" + QUOTE
                    + "|\\((?:\\)(?![^\\s;,.)\\\\\"])|\\s|" + QUOTE
                    + "|\\\\n|[A-Za-z_.$]+[,(]|[A-Za-z_.$]+\\)(?![^\\s;,.)\\\\\"])|\\d+\\)[;.]))",
            "[a-z][A-Za-z_]*+(?:\\.[A-Za-z_]++){1,8}(?<=(?i:password|token|secret|key))(?![^\\s;,)\\\\\"])",
            "\\([a-z]{2,}(?:, |\\) )|\\{@[a-z]+ "));

    /** What is an expression after {@code =} between blanks, where a setting is the rarer reading. */
    private static final Pattern ASSIGNED = Pattern.compile(String.join(
            "|",
            "[!$&*]?_?(?:\\w?[A-Za-z][a-z]{2}|[A-Z]{3}|\\w{1,2}(?=\\.))\\w*+" + MEMBERS
                    + "[(\\[<][\\w .,:'\"=+()\\[\\]<>\\\\-]*(?<=[)\\](\\[,\\\\])(?:\\.\\w+| +#.*)?",
            "[!$&*]?[A-Za-z_]\\w*+" + MEMBERS + " (?:[+%?=]|[=!]==?|\\|\\||&&|\\?\\?|if|or|and|as)(?: .*)?",
            "\\(+(?:[A-Za-z][a-z]{2}|[A-Z]{3}|r?['\"])[\\w.\\[\\]]*[ )(,].*|\\(.*[,)] .*|\\$\\w+(?:->|::).*"));

    private static final Pattern IDENTIFIER = Pattern.compile("[!$&*]?[A-Za-z_][A-Za-z_.]*");

    private SourceCode() {}

    /** Whether the value, which is given without a final comma or semicolon, is code. */
    static boolean is(Key key, Separator separator, int start, String value) {
        if (key.text().matches(EXPRESSION, start)) {
            return true;
        }
        if (separator == Separator.COLON && TYPE.matcher(value).matches()) {
            return true;
        }
        if (separator == Separator.SPACED_EQUALS && ASSIGNED.matcher(value).matches()) {
            return true;
        }
        return IDENTIFIER.matcher(value).matches()
                && !Words.looksRandom(value)
                && isVariable(key, separator, start + value.length(), value);
    }

    /** Whether a bare word is a variable, as in {@code this.password = password;}. */
    private static boolean isVariable(Key key, Separator separator, int end, String value) {
        Text text = key.text();
        String name = key.name();
        char after = text.at(end);
        if (name.startsWith("this.") || name.startsWith("self.")) {
            return true;
        }
        if (value.equals(name) && (after == ',' || after == ')' || separator == Separator.SPACED_EQUALS)) {
            return true;
        }
        boolean endsLine = Text.isOneOf(after, ",;") && Text.isLineEnd(text.read(end + 1));
        boolean weakPassword = key.kind() == Kind.PASSWORD && Words.isOrdinary(value);
        return switch (separator) {
            case SPACED_EQUALS ->
                after == ';'
                        || (!key.startsLineOrString() && !weakPassword)
                        || (key.kind() != Kind.PASSWORD && value.indexOf('.') > 0)
                        || key.kind() == Kind.AMBIGUOUS;
            // With a blank before it, a colon is part of a loop or a condition.
            case COLON ->
                (endsLine && !weakPassword)
                        || (text.at(key.start() + name.length()) == ' ' && !key.startsLineOrString());
            case EQUALS -> endsLine && after == ',' && key.startsLine();
            case BLANK -> false;
        };
    }
}
