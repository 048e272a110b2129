package dev.agenttools.processor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.internal.schema.Javadocs;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.io.TempDir;

class PlainTextTests {

    @TempDir
    Path directory;

    @Test
    void inlineTagsBecomeTheirWords() throws Exception {
        assertTexts(
                " * ",
                "Takes {@code Map<String, List<b>>} or {@code {\"a\": {}}}.",
                "Takes Map<String, List<b>> or {\"a\": {}}.",
                "Keeps {@literal a &amp; <i>b</i>} and {@code $1 \\d}.",
                "Keeps a &amp; <i>b</i> and $1 \\d.",
                "See {@link java.util.List#add(int, Object)}, {@link #m0} and {@linkplain Map a {@code Map}}.",
                "See List.add, m0 and a Map.",
                "At most {@value #MOST} of {@value Tools#UNIT}, under {@value Integer#MAX_VALUE}.",
                "At most 25 of \"kg\", under 2147483647.",
                "{@return the total} Rounded.",
                "Returns the total. Rounded.",
                "{@summary Short.} An {@index \"open order\" ignored}.",
                "Short. An open order.",
                "Example:\n{@snippet lang=json :\n  {\n    \"a\": 1\n  }\n}",
                "Example:\n\n{\n  \"a\": 1\n}",
                "Broken {@code tag",
                "Broken {@code tag");
    }

    @Test
    void htmlBecomesLayout() throws Exception {
        assertTexts(
                " * ",
                "One\nline.\n\n<p>Two <b>bold</b><br>three<!-- hidden -->.</p>",
                "One line.\n\nTwo bold\nthree.",
                "Either:\n<ul>\n  <li>this\n  one</li>\n  <li>that\n</ul>\nThen stop.",
                "Either:\n- this one\n- that\n\nThen stop.",
                "Either:\n- this\n- that",
                "Either:\n- this\n- that",
                "<table><tr><th>a</th><th>b</th></tr>\n<tr><td>1</td><td>2</td></tr></table>",
                "a | b\n1 | 2",
                "1 &lt; 2 &amp;amp; &#64;x &#x20AC; Gr&uuml;&szlig;e &odd; m<sup>2</sup>",
                "1 < 2 &amp; @x € Grüße &odd; m^2",
                "A List<String> or Set<B>, if a < b and c > d.",
                "A List<String> or Set<B>, if a < b and c > d.",
                "Read <a href=\"https://example.com/a?b=1&amp;c\">the\nrules</a>.",
                "Read the rules (https://example.com/a?b=1&c).",
                "Like:\n<pre>{@code\n@Tag\nif (a < b) {\n    go();\n}\n}</pre>\nDone.",
                "Like:\n\n@Tag\nif (a < b) {\n    go();\n}\n\nDone.",
                "注文を探す 🔍 = # ! C:\\temp, a@example.com, *not* `markdown`\n@return nothing\n@see List",
                "注文を探す 🔍 = # ! C:\\temp, a@example.com, *not* `markdown`");
    }

    @Test
    @EnabledForJreRange(minVersion = 23)
    void markdownCommentsLoseTheirMarkup() throws Exception {
        assertTexts(
                "/// ",
                "Finds **open** _orders_ by `List<b>` or\n`{@code x}`, in snake_case_name, 2 * 3 * 4.",
                "Finds open orders by List<b> or {@code x}, in snake_case_name, 2 * 3 * 4.",
                "See [java.util.List#add(Object)], [a map][Map] and [rules](https://example.com/_a_), in [0, 1].",
                "See List.add, a map and rules (https://example.com/_a_), in [0, 1].",
                "# Use\nEither:\n- this \\*\n- {@code that}\n\n```json\n@param a\n  {}\n```\n@return nothing",
                "Use\n\nEither:\n- this *\n- that\n\n@param a\n  {}");
    }

    @Test
    void parameterTextEndsAtTheNextTag() throws Exception {
        Method method = Compilation.of(directory, """
                class Tools {
                    /** @param <T> not a parameter
                     * @param b second, over
                     *     two lines {@code
                     *     @see}
                     * @param a - first
                     * @param c
                     * @throws Exception never */
                    @AgentTool public <T> void find(T a, int b, int c) throws Exception {}
                }""").method("Tools", "find");

        assertThat(Javadocs.of(method)).isEmpty();
        assertThat(Javadocs.ofParameter(method, 0)).hasValue("first");
        assertThat(Javadocs.ofParameter(method, 1)).hasValue("second, over two lines @see");
        assertThat(Javadocs.ofParameter(method, 2)).isEmpty();
    }

    /** Takes each comment followed by the text that it must give. */
    private void assertTexts(String margin, String... pairs) throws Exception {
        StringBuilder source = new StringBuilder("class Tools { static final int MOST = 25;");
        source.append("static final String UNIT = \"kg\";\n");
        for (int i = 0; i < pairs.length; i += 2) {
            String lines = pairs[i].lines().map(line -> margin + line + "\n").collect(Collectors.joining());
            source.append(margin.contains("*") ? "/**\n" + lines + " */" : lines);
            source.append("@AgentTool public int m%d() { return 0; }\n".formatted(i));
        }
        Compilation compiled = Compilation.of(directory, source + "}");
        SoftAssertions softly = new SoftAssertions();
        for (int i = 0; i < pairs.length; i += 2) {
            softly.assertThat(Javadocs.of(compiled.method("Tools", "m" + i)).orElse(""))
                    .isEqualTo(pairs[i + 1]);
        }
        softly.assertAll();
    }
}
