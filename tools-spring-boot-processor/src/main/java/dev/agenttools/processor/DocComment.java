package dev.agenttools.processor;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.util.Elements;

/**
 * A documentation comment as plain text. It is read from the comment's own text, because javac's tree API is missing
 * in other compilers and in builds that wrap the processing environment.
 */
record DocComment(String mainText, Map<String, String> parameters) {

    private static final Pattern BLOCK_TAG = Pattern.compile("(?m)^[ \\t]*@(?=\\p{Alpha})");
    private static final Pattern PARAM = Pattern.compile("(?s)param\\s+(\\S+)\\s+(?:[-:]\\s)?(.*)");

    static DocComment of(Element element, Elements elements) {
        String comment = elements.getDocComment(element);
        if (comment == null) {
            return new DocComment("", Map.of());
        }
        boolean markdown = isMarkdown(element, elements);
        Literals literals = new Literals();
        String text = comment.replaceAll("\\R", "\n");
        if (markdown) {
            text = Markdown.protectCode(text, literals);
        }
        text = Html.protectPreformatted(new InlineTags(element, elements, literals).expand(text), literals);
        String[] blocks = BLOCK_TAG.split(" \n" + text, -1);
        Map<String, String> parameters = new HashMap<>();
        for (int i = 1; i < blocks.length; i++) {
            Matcher param = PARAM.matcher(blocks[i]);
            if (param.matches()) {
                parameters.putIfAbsent(param.group(1), plain(param.group(2), markdown, literals));
            }
        }
        return new DocComment(plain(blocks[0], markdown, literals), parameters);
    }

    /** The text for a parameter or record component, or empty. */
    String parameter(Element parameter) {
        return parameters.getOrDefault(parameter.getSimpleName().toString(), "");
    }

    private static String plain(String source, boolean markdown, Literals literals) {
        String unwrapped = (markdown ? Markdown.withoutMarkup(source, literals) : source)
                .replaceAll("[ \\t]*\\n[ \\t]*", "\n")
                // A line end is only the author's wrapping, unless a paragraph, a list item or a table row follows.
                .replaceAll("(?<!\\n)\\n(?!\\n|[-*+|] |\\d+\\. )", " ");
        String tidy = Html.withoutMarkup(unwrapped)
                .replaceAll("[ \\t]+", " ")
                .replaceAll(" ?\\n ?", "\n")
                .replaceAll("\\n{3,}", "\n\n");
        return literals.restore(tidy).strip();
    }

    /** Markdown comments, and the method that tells them apart, came with Java 23. */
    private static boolean isMarkdown(Element element, Elements elements) {
        try {
            Object kind =
                    Elements.class.getMethod("getDocCommentKind", Element.class).invoke(elements, element);
            return String.valueOf(kind).equals("END_OF_LINE");
        } catch (ReflectiveOperationException olderJava) {
            return false;
        }
    }
}
