package dev.agenttools.processor;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Holds finished pieces of a comment, such as code, so that later steps do not take them for markup. */
final class Literals {

    /** Noncharacters, which Unicode reserves for such internal use. */
    private static final Pattern MARKER = Pattern.compile("\uFDD0(\\d+)\uFDD1");

    private final List<String> pieces = new ArrayList<>();

    /** Returns the marker that stands for the text. */
    String protect(String text) {
        pieces.add(restore(text));
        return "\uFDD0" + (pieces.size() - 1) + "\uFDD1";
    }

    /** Returns a marker in a paragraph of its own, for lines whose relative indentation is kept. */
    String protectBlock(String lines) {
        String block = restore(lines).replaceFirst("^\\s*\\n", "").stripTrailing();
        return "\n\n" + protect(block.stripIndent()) + "\n\n";
    }

    String restore(String text) {
        return MARKER.matcher(text)
                .replaceAll(marker -> Matcher.quoteReplacement(pieces.get(Integer.parseInt(marker.group(1)))));
    }
}
