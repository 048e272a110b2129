package dev.agenttools.internal.artifact;

import dev.agenttools.ToolArg;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolSource;
import dev.agenttools.internal.support.Definitions;
import java.util.List;
import java.util.Optional;

/** The built-in tools with which a model reads, searches and queries artifacts. */
public final class ArtifactTools {

    static final String EXAMPLE_PATH = "$.orders[?(@.status == 'open' && @.total > 100)]['id','total']";

    private static final String ID = "The artifact's id, from the result that was truncated";
    private static final int MAX_CONTEXT_LINES = 100;

    private ArtifactTools() {}

    /** Defines {@code read_artifact}. */
    public static ToolDefinition read(Artifacts artifacts) {
        return builtIn("read_artifact")
                .description("Read a page of a tool result that was truncated: from a byte offset, from a line, or one"
                        + " value of a JSON result. The page's first line says how to get the next page.")
                .handler(ReadArguments.class, (arguments, context) -> read(artifacts, arguments, context))
                .build();
    }

    /** Defines {@code search_artifact}. */
    public static ToolDefinition search(Artifacts artifacts) {
        return builtIn("search_artifact")
                .description("Search the lines of a tool result that was truncated. As in grep, a match is shown as"
                        + " 'line:text' and its context as 'line-text'. Of a long line, an excerpt is shown as"
                        + " 'line@offset:text', where the offset is one for read_artifact.")
                .handler(SearchArguments.class, (arguments, context) -> search(artifacts, arguments, context))
                .build();
    }

    /** Defines {@code query_artifact}. */
    public static ToolDefinition query(Artifacts artifacts) {
        return builtIn("query_artifact")
                .description("Query a JSON tool result that was truncated. Returns the number of matches of a JSONPath,"
                        + " and a page of them. Filter the items and choose only the fields that you need.")
                .handler(QueryArguments.class, (arguments, context) -> query(artifacts, arguments, context))
                .build();
    }

    static ToolException invalid(String message) {
        return new ToolException(new ToolError(ToolErrorCode.INVALID_ARGUMENTS, message));
    }

    private static ToolDefinition.Builder builtIn(String name) {
        return Definitions.from(ToolSource.BUILT_IN, ToolDefinition.builder(name))
                .toolset("artifacts")
                .readOnly(true);
    }

    private static Page read(Artifacts artifacts, ReadArguments arguments, ToolExecutionContext context) {
        long offset = atLeast(0, "offset", arguments.offset().orElse(0L));
        long line = atLeast(
                1,
                "start_line",
                arguments.startLine().filter(first -> first != 0).orElse(1L));
        long count = atLeast(1, "line_count", arguments.lineCount().orElse(Long.MAX_VALUE));
        Optional<String> pointer = arguments.pointer().filter(text -> !text.isBlank());
        // Models that must send every argument send the first line or offset for the ones they do not mean.
        if (line > 1 && (offset > 0 || pointer.isPresent())) {
            throw invalid("'start_line' cannot be combined with 'offset' or 'pointer'. Leave one of them out.");
        }
        Artifact artifact = artifacts.require(arguments.id(), context);
        return new Page(artifacts, (budget, attempt) -> {
            PageReader reader = new PageReader(artifact, budget, count, attempt);
            if (pointer.isPresent()) {
                return reader.value(pointer.get(), offset);
            }
            return arguments.startLine().isPresent() && offset == 0 ? reader.fromLine(line) : reader.from(offset);
        });
    }

    private static Page search(Artifacts artifacts, SearchArguments arguments, ToolExecutionContext context) {
        long offset = atLeast(0, "offset", arguments.offset());
        int around = arguments.contextLines();
        if (around < 0 || around > MAX_CONTEXT_LINES) {
            throw invalid("'context_lines' must be between 0 and " + MAX_CONTEXT_LINES + ".");
        }
        var pattern = SearchPattern.compile(arguments.pattern());
        Artifact artifact = artifacts.require(arguments.id(), context);
        return new Page(
                artifacts,
                (budget, attempt) ->
                        new LineSearch(pattern, offset, new SearchResults(budget, around), attempt).in(artifact));
    }

    private static Page query(Artifacts artifacts, QueryArguments arguments, ToolExecutionContext context) {
        long offset = atLeast(0, "offset", arguments.offset());
        List<Selector> steps = PathReader.read(arguments.path());
        return new Page(artifacts, new JsonQuery(artifacts.require(arguments.id(), context), steps, offset));
    }

    private static long atLeast(long least, String name, long value) {
        if (value < least) {
            throw invalid("'" + name + "' must be at least " + least + ".");
        }
        return value;
    }

    record ReadArguments(
            @ToolArg(description = ID) String id,

            @ToolArg(description = "The byte to start at, from 0. With a pointer, it counts from the value's start.")
            Optional<Long> offset,

            @ToolArg(name = "start_line", description = "The line to start at, from 1, instead of an offset")
            Optional<Long> startLine,

            @ToolArg(name = "line_count", description = "The most lines to read. Without it, as many as fit.")
            Optional<Long> lineCount,

            @ToolArg(description = "A JSON Pointer to the value to read, such as /orders/0/total")
            Optional<String> pointer) {}

    record QueryArguments(
            @ToolArg(description = ID) String id,

            @ToolArg(
                    description = "A JSONPath, such as " + EXAMPLE_PATH + ". Start with $[?(...)] if the result is"
                            + " an array. In a filter, @.name =~ /text/i searches with an RE2 pattern.")
            String path,

            @ToolArg(description = "The matches to skip, as the previous page gave it", defaultValue = "0")
            long offset) {}

    record SearchArguments(
            @ToolArg(description = ID) String id,

            @ToolArg(description = "A regular expression in RE2 syntax. Start it with (?i) to ignore case.")
            String pattern,

            @ToolArg(name = "context_lines", description = "Lines to show on each side of a match", defaultValue = "2")
            int contextLines,

            @ToolArg(description = "The byte to search from, as the previous page gave it", defaultValue = "0")
            long offset) {}
}
