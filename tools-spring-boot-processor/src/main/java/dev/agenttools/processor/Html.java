package dev.agenttools.processor;

import static java.util.Map.entry;
import static java.util.regex.Matcher.quoteReplacement;

import java.text.Normalizer;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Takes the HTML out of a comment. Only known elements count, so that a careless {@code List<String>} stays. */
final class Html {

    private static final Pattern PRE = Pattern.compile("(?is)<pre\\b[^>]*>(.*?)</pre>");
    private static final Pattern LINK =
            Pattern.compile("(?is)<a\\s[^>]*?href\\s*=\\s*[\"'](https?:[^\"']*)[\"'][^>]*>(.*?)</a>");
    private static final Pattern TAG = Pattern.compile("(?i)\\s*</?(p|div|blockquote|h[1-6]|hr|[uod]l|table"
            + "|br|li|d[td]|t[rdh]|thead|tbody|caption)(?:\\s+[\\w-]+=[^<>]*)?\\s*/?>\\s*");
    private static final Pattern STYLE = Pattern.compile("(?s)<!--.*?-->|</?(?:[abiu]|(?i:em|strong|code|tt|span|cite"
            + "|var|kbd|samp|dfn|abbr|small|su[bp]|img))(?:\\s+[\\w-]+=[^<>]*)?\\s*/?>");
    private static final Pattern ENTITY = Pattern.compile("&(?:#(\\d{1,6})|#[xX](\\p{XDigit}{1,5})|(\\w+));");

    private static final Map<String, String> NAMED = Map.ofEntries(
            entry("lt", "<"),
            entry("gt", ">"),
            entry("amp", "&"),
            entry("quot", "\""),
            entry("apos", "'"),
            entry("nbsp", " "),
            entry("commat", "@"),
            entry("ndash", "–"),
            entry("mdash", "—"),
            entry("hellip", "…"),
            entry("le", "≤"),
            entry("ge", "≥"),
            entry("ne", "≠"),
            entry("times", "×"),
            entry("plusmn", "±"),
            entry("deg", "°"),
            entry("rarr", "→"),
            entry("euro", "€"),
            entry("pound", "£"),
            entry("szlig", "ß"));
    private static final Map<String, String> ACCENTS = Map.of(
            "grave", "\u0300", "acute", "\u0301", "circ", "\u0302", "tilde", "\u0303", "uml", "\u0308", "ring",
            "\u030A", "cedil", "\u0327");

    private Html() {}

    static String protectPreformatted(String text, Literals literals) {
        return PRE.matcher(text).replaceAll(pre -> literals.protectBlock(withoutStyle(pre.group(1))));
    }

    static String withoutMarkup(String text) {
        String linked = LINK.matcher(text)
                .replaceAll(link -> quoteReplacement(
                        link.group(1).equals(link.group(2))
                                ? link.group(1)
                                : link.group(2) + " (" + link.group(1) + ")"));
        return withoutStyle(TAG.matcher(linked).replaceAll(Html::layout))
                .replace("\n | ", "\n")
                .replaceAll("\\n+(?=\\n- )", "");
    }

    private static String layout(MatchResult tag) {
        boolean closing = tag.group().contains("</");
        return switch (tag.group(1).toLowerCase(Locale.ROOT)) {
            case "br" -> "\n";
            case "li", "dt" -> closing ? "" : "\n- ";
            case "dd" -> closing ? "" : ": ";
            case "tr" -> closing ? "" : "\n";
            case "td", "th" -> closing ? "" : " | ";
            case "thead", "tbody", "caption" -> "";
            default -> "\n\n";
        };
    }

    private static String withoutStyle(String text) {
        String bare = STYLE.matcher(text.replace("<sup>", "^")).replaceAll("");
        return ENTITY.matcher(bare).replaceAll(entity -> quoteReplacement(character(entity)));
    }

    private static String character(MatchResult entity) {
        String name = entity.group(3);
        if (name == null) {
            return Character.toString(
                    entity.group(1) != null
                            ? Integer.parseInt(entity.group(1))
                            : Integer.parseInt(entity.group(2), 16));
        }
        String accent = ACCENTS.get(name.substring(1));
        return accent != null
                ? Normalizer.normalize(name.charAt(0) + accent, Normalizer.Form.NFC)
                : NAMED.getOrDefault(name, entity.group());
    }
}
