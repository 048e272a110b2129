package dev.agenttools.internal.output;

import static dev.agenttools.support.Fixtures.content;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolResult;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Follows an artifact tool's pages as a model would, by doing what each heading says. */
public record Pages(List<String> contents) {

    private static final Pattern NEXT = Pattern.compile("(offset|start_line)=(\\d+)");

    /** The call gets the fixed arguments, followed by the position. */
    public static Pages follow(Function<Object[], ToolResult> call, String position, long start, Object... fixed) {
        List<String> contents = new ArrayList<>();
        Object[] arguments = Arrays.copyOf(fixed, fixed.length + 2);
        arguments[fixed.length] = position;
        arguments[fixed.length + 1] = start;
        while (true) {
            ToolResult result = call.apply(arguments);
            assertThat(result.artifactId()).isEmpty();
            String page = content(result);
            contents.add(page);
            Matcher next = NEXT.matcher(page.substring(0, page.indexOf(']')));
            if (!next.find()) {
                return new Pages(contents);
            }
            assertThat(body(page)).as("a page that has a next one").isNotEmpty();
            arguments[fixed.length] = next.group(1);
            arguments[fixed.length + 1] = Long.valueOf(next.group(2));
        }
    }

    public static String body(String page) {
        return page.substring(Math.min(page.length(), page.indexOf(']') + 2));
    }

    public String text() {
        return contents.stream().map(Pages::body).collect(Collectors.joining());
    }

    public List<String> rows() {
        return contents.stream()
                .map(Pages::body)
                .filter(body -> !body.isEmpty())
                .flatMap(body -> Arrays.stream(body.split("\n")))
                .toList();
    }
}
