package dev.agenttools.internal.schema;

import java.util.Arrays;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;

/** Rewrites the Unicode escapes of JSON Schema's regular expressions, which are ECMAScript's, for RE2 and for Java. */
final class EcmaEscapes {

    /** Any other escape is matched too, so that an escaped backslash does not start one of these. */
    private static final Pattern ESCAPE = Pattern.compile(
            "\\\\(?:([pP])\\{(?:(?:General_Category|gc|Script|sc)=)?(\\w+)}|u\\{(\\p{XDigit}+)}|.)", Pattern.DOTALL);

    /** Unicode's long names of the general categories. Both engines know only the short ones. */
    private static final Map<String, String> CATEGORIES = Arrays.stream("""
                    Letter=L Cased_Letter=LC Uppercase_Letter=Lu Lowercase_Letter=Ll Titlecase_Letter=Lt Modifier_Letter=Lm
                    Other_Letter=Lo Mark=M Combining_Mark=M Nonspacing_Mark=Mn Spacing_Mark=Mc Enclosing_Mark=Me Number=N
                    Decimal_Number=Nd digit=Nd Letter_Number=Nl Other_Number=No Punctuation=P punct=P
                    Connector_Punctuation=Pc Dash_Punctuation=Pd Open_Punctuation=Ps Close_Punctuation=Pe
                    Initial_Punctuation=Pi Final_Punctuation=Pf Other_Punctuation=Po Symbol=S Math_Symbol=Sm
                    Currency_Symbol=Sc Modifier_Symbol=Sk Other_Symbol=So Separator=Z Space_Separator=Zs Line_Separator=Zl
                    Paragraph_Separator=Zp Other=C Control=Cc cntrl=Cc Format=Cf Surrogate=Cs Private_Use=Co Unassigned=Cn
                    """.split("\\s+"))
            .map(pair -> pair.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));

    private EcmaEscapes() {}

    static String forRe2(String expression) {
        return rewrite(expression, name -> name);
    }

    static String forJava(String expression) {
        return rewrite(expression, EcmaEscapes::javaName);
    }

    private static String rewrite(String expression, UnaryOperator<String> dialect) {
        return ESCAPE.matcher(expression).replaceAll(escape -> {
            String name = escape.group(2);
            if (name != null) {
                return "\\\\$1{" + dialect.apply(CATEGORIES.getOrDefault(name, name)) + "}";
            }
            return escape.group(3) != null ? "\\\\x{$3}" : "$0";
        });
    }

    /** Java wants "Is" before a script or a binary property, as in {@code IsGreek}. */
    private static String javaName(String name) {
        try {
            Pattern.compile("\\p{" + name + "}");
            return name;
        } catch (PatternSyntaxException unknown) {
            return name.equals("Any") ? "all" : "Is" + name;
        }
    }
}
