package dev.agenttools.internal.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.agenttools.ToolExecutionContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * One page of the matches of a path, as a JSON array with one match to a line. The artifact is read to its end, to
 * count all matches, but only once: a bridge that asks again for a smaller page gets it from the same rows.
 */
final class JsonQuery implements Page.Source {

    private static final int MAX_KEYS_LENGTH = 300;

    private final List<Row> rows = new ArrayList<>();
    private final Artifact artifact;
    private final List<Selector> steps;
    private final long offset;

    private boolean evaluated;
    private boolean brokenOff;
    private boolean hasPointers;
    private long total;
    private long collectedBytes;

    /** The furthest step that was tried. It and its first value explain a path that has no matches. */
    private int furthestStep = -1;

    private @Nullable QueryNode furthestNode;
    private String deadEnd = "";

    JsonQuery(Artifact artifact, List<Selector> steps, long offset) {
        this.artifact = artifact;
        this.steps = steps;
        this.offset = offset;
    }

    @Override
    public String read(PageBudget budget, ToolExecutionContext context) {
        if (!evaluated) {
            evaluate(budget, context);
            evaluated = true;
        }
        if (offset > 0 && offset >= total) {
            throw ArtifactTools.invalid("'offset' is past the end: there are " + total + " matches.");
        }
        StringJoiner body = new StringJoiner(",\n", "[", "]").setEmptyValue("");
        long left = budget.bodyBytes();
        int shown = 0;
        for (Row row : rows.subList(0, Math.min(rows.size(), budget.bodyLines()))) {
            String text = row.within(budget.bodyBytes() - 2);
            left -= size(text) + 2;
            if (left < 0) {
                break;
            }
            body.add(text);
            shown++;
        }
        return budget.page(heading(offset + shown, budget), body.toString());
    }

    private String heading(long end, PageBudget budget) {
        if (budget.isSmall()) {
            return end < total ? "next offset=" + end : (brokenOff ? "at least " : "") + matches();
        }
        String incomplete = brokenOff ? " The JSON breaks off, so the output may have had more." : "";
        if (total == 0) {
            return "No matches." + incomplete + (size(deadEnd) < budget.bodyBytes() ? deadEnd : "");
        }
        String range = offset == 0 && end == total ? matches() : "Matches " + (offset + 1) + "-" + end + " of " + total;
        return range
                + (end < total ? ". For the next page, call again with offset=" + end + "." : ". This is the end.")
                + incomplete;
    }

    private String matches() {
        return total == 1 ? "1 match" : total + " matches";
    }

    private void evaluate(PageBudget budget, ToolExecutionContext context) {
        StoredJson json = new StoredJson(artifact, context);
        try {
            QueryNode root = json.root();
            hasPointers = !StoredJson.Large.SEQUENCE.equals(root.value());
            PathEvaluator evaluator = new PathEvaluator(json, root, context);
            int last = steps.size() - 1;
            if (last > 0 && steps.get(last) instanceof Selector.Length && steps.get(last - 1) instanceof QueryFilter) {
                // A model means the number of matches by this, not the number of keys that each one has.
                long[] count = {0};
                evaluator.follow(steps.subList(0, last), root, match -> count[0]++);
                collect(root.with(count[0]), budget);
            } else {
                follow(evaluator, 0, root, match -> collect(match, budget));
            }
            if (total == 0 && furthestNode != null) {
                deadEnd = " Step " + (furthestStep + 1) + " of the path found nothing in "
                        + describe(json, furthestNode, true) + ".";
            }
        } catch (StoredJson.BrokenOffException ex) {
            brokenOff = true;
        }
    }

    private void follow(PathEvaluator evaluator, int step, QueryNode node, Consumer<QueryNode> matches) {
        if (step == steps.size()) {
            matches.accept(node);
            return;
        }
        if (step > furthestStep) {
            furthestStep = step;
            furthestNode = node;
        }
        evaluator.select(steps.get(step), node, found -> follow(evaluator, step + 1, found, matches));
    }

    private void collect(QueryNode match, PageBudget budget) {
        if (total++ < offset || collectedBytes > budget.bodyBytes()) {
            return;
        }
        boolean large = match.value() instanceof StoredJson.Large
                || (match.value() instanceof Map<?, ?> fields
                        && fields.values().stream().anyMatch(StoredJson.Large.class::isInstance));
        String json = large ? null : toJson(match.value());
        String part =
                StoredJson.isArray(match) ? "its items with [*]" : StoredJson.isObject(match) ? "fewer fields" : "";
        String note = "[Output truncated: 1 match is too large for a page."
                + (part.isEmpty() ? "" : " Select " + part + ".")
                + (hasPointers ? " To read it, call read_artifact with pointer=" + match.pointer() : "") + "]";
        Row row = new Row(json != null && json.length() <= budget.bodyBytes() ? json : null, toJson(note));
        rows.add(row);
        collectedBytes += size(row.within(budget.bodyBytes() - 2)) + 2;
    }

    /** Tells a model what a value looks like, so that it can correct its path. */
    private static String describe(StoredJson json, QueryNode node, boolean withFirstItem) {
        StringJoiner parts = new StringJoiner(", ");
        if (StoredJson.isObject(node)) {
            json.forEachChild(node, key -> true, member -> {
                String key = toJson(member.key());
                if (parts.length() + key.length() > MAX_KEYS_LENGTH) {
                    parts.add("...");
                    return false;
                }
                parts.add(key);
                return true;
            });
            return parts.length() == 0 ? "an empty object" : "an object with the keys " + parts;
        }
        if (!StoredJson.isArray(node)) {
            return "a value that is neither an object nor an array";
        }
        json.forEachChild(node, index -> true, first -> {
            parts.add(withFirstItem ? "an array whose first item is " + describe(json, first, false) : "an array");
            return false;
        });
        return parts.setEmptyValue("an empty array").toString();
    }

    /** The round trip through UTF-8 replaces half of a surrogate pair, which an escape in the artifact can yield. */
    private static String toJson(@Nullable Object value) {
        return new String(JsonMapper.shared().writeValueAsString(value).getBytes(UTF_8), UTF_8);
    }

    private static int size(String text) {
        return text.getBytes(UTF_8).length;
    }

    /** A match, and the note that replaces it if it is too large for a page. */
    private record Row(@Nullable String json, String note) {

        String within(int bytes) {
            if (json != null && size(json) <= bytes) {
                return json;
            }
            return size(note) <= bytes ? note : "\"[too large]\"";
        }
    }
}
