package dev.agenttools.processor;

import static java.util.regex.Matcher.quoteReplacement;

import java.util.regex.Pattern;

/** Takes the markup out of a {@code ///} comment. Lists and tables read well as they are, and stay. */
final class Markdown {

    private static final Pattern FENCED = Pattern.compile("(?ms)^[ \\t]*(```+|~~~+)[^\\n]*\\n(.*?)^[ \\t]*\\1");
    private static final Pattern SPAN = Pattern.compile("(?s)(?<![`\\\\])(`+)(?!`)(.+?)(?<!`)\\1(?!`)");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(\\p{Punct})");
    private static final Pattern URL_LINK = Pattern.compile("\\[([^\\[\\]]+)]\\(([^\\s)]+)\\)");
    private static final Pattern LABELLED_REFERENCE = Pattern.compile("(?<!\\w)\\[([^\\[\\]]+)]\\[[\\p{L}#][^]]*]");
    private static final Pattern REFERENCE =
            Pattern.compile("(?<!\\w)\\[((?:\\p{Lower}\\w*\\.)*[\\p{Lu}#][\\w.#]*(?:\\([^)]*\\))?)]");
    private static final Pattern EMPHASIS =
            Pattern.compile("(?s)(?<![\\w*])(\\*{1,3}|_{1,3})(?=[^\\s*_])(.+?)(?<=\\S)\\1(?![\\w*])");

    private Markdown() {}

    static String protectCode(String text, Literals literals) {
        String blocks = FENCED.matcher(text).replaceAll(block -> literals.protectBlock(block.group(2)));
        return SPAN.matcher(blocks)
                .replaceAll(span -> literals.protect(span.group(2).strip().replaceAll("\\s*\\n\\s*", " ")));
    }

    static String withoutMarkup(String source, Literals literals) {
        String text = ESCAPE.matcher(source).replaceAll(escape -> literals.protect(escape.group(1)));
        text = URL_LINK.matcher(text)
                .replaceAll(link -> quoteReplacement(link.group(1)) + " (" + literals.protect(link.group(2)) + ")");
        text = LABELLED_REFERENCE.matcher(text).replaceAll("$1");
        text = REFERENCE.matcher(text).replaceAll(link -> literals.protect(InlineTags.shortName(link.group(1))));
        text = text.replaceAll("(?m)^[ \\t]*#{1,6} +(.*)$", "\n$1\n");
        return EMPHASIS.matcher(text).replaceAll("$2");
    }
}
