package dev.agenttools.internal.repair;

import dev.agenttools.ToolException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The problems of one call. Past a page of text they are only counted, so a huge input gives a small answer. */
public final class ArgumentErrors {

    private static final int MAX_CHARACTERS = 6000;
    private static final int MAX_NAMES = 30;

    private final Set<String> lines = new LinkedHashSet<>();
    private final Set<String> paths = new HashSet<>();
    private int charactersLeft;
    private int unlisted;

    private ArgumentErrors(int charactersLeft) {
        this.charactersLeft = charactersLeft;
    }

    static ArgumentErrors listed() {
        return new ArgumentErrors(MAX_CHARACTERS);
    }

    static ArgumentErrors counted() {
        return new ArgumentErrors(0);
    }

    public static String listOf(List<String> names) {
        String listed = String.join(", ", names.subList(0, Math.min(names.size(), MAX_NAMES)));
        return names.size() > MAX_NAMES ? listed + " and " + (names.size() - MAX_NAMES) + " more" : listed;
    }

    void add(ArgumentPath at, Supplier<String> problem) {
        if (isFull()) {
            unlisted++;
            return;
        }
        String path = at.toString();
        String line = (path.isEmpty() ? "arguments" : path) + ": " + problem.get();
        paths.add(path);
        if (lines.add(line)) {
            charactersLeft -= line.length();
        }
    }

    public int count() {
        return lines.size() + unlisted;
    }

    public boolean isEmpty() {
        return count() == 0;
    }

    public boolean isFull() {
        return charactersLeft <= 0;
    }

    /** The paths that have a problem so far. */
    public Set<String> paths() {
        return Set.copyOf(paths);
    }

    public String text() {
        return "- " + String.join("\n- ", lines) + (unlisted > 0 ? "\n- and at least " + unlisted + " more" : "");
    }

    ToolException refusal(String toolName, @Nullable Throwable cause) {
        String message = "Tool " + toolName + " did not run. Correct these problems and call it again:\n" + text();
        return new InvalidArgumentsException(message, paths, cause);
    }
}
