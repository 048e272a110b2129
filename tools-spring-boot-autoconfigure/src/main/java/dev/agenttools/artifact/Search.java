package dev.agenttools.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.agenttools.artifact.Windows.Window;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.BooleanSupplier;

/** One scan of an artifact for a page of matches. It starts at the top, to know line numbers and context. */
final class Search {

    private final Matcher matcher;
    private final Hits hits;
    private final BooleanSupplier cancelled;

    private long searchFrom;
    private long shownUntil = -1;

    Search(Pattern pattern, long offset, Hits hits, BooleanSupplier cancelled) {
        this.matcher = pattern.matcher(new byte[0]);
        this.searchFrom = offset;
        this.hits = hits;
        this.cancelled = cancelled;
    }

    String in(Artifact artifact) throws IOException {
        long size = artifact.metadata().size();
        if (searchFrom > size) {
            throw ArtifactTools.invalid("'offset' is past the end: there are " + size + " bytes.");
        }
        try (InputStream in = artifact.open(0, cancelled)) {
            Windows windows = new Windows(in, size);
            String opening = "";
            for (Window window = windows.next(); window != null && !hits.isFull(); window = windows.next()) {
                if (window.startsLine() && hits.showsContext()) {
                    opening = excerpt(window, 0, end(window, 0, hits.width()));
                }
                search(window);
                if (window.endsLine()) {
                    hits.lineEnded(window.line(), opening);
                }
            }
        }
        return hits.page();
    }

    private void search(Window window) {
        byte[] text = window.text();
        matcher.reset(text);
        while (!hits.isFull() && searchFrom - window.offset() < window.until()) {
            Artifact.stopIf(cancelled);
            int from = (int) Math.max(window.from(), searchFrom - window.offset());
            while (from < text.length && Utf8.continues(text[from])) {
                from++;
            }
            if (!matcher.find(from) || matcher.start() >= window.until()) {
                return;
            }
            long start = window.offset() + matcher.start();
            long end = window.offset() + matcher.end();
            if (window.startsLine() && text.length <= hits.width()) {
                hits.add(window.line(), start, window.line() + ":" + new String(text, UTF_8));
                return;
            }
            if (end > shownUntil) {
                addExcerpt(window, matcher.start());
            }
            searchFrom = Math.max(end, start + 1);
        }
    }

    private void addExcerpt(Window window, int match) {
        int from = Utf8.floor(window.text(), Math.max(0, match - hits.width() / 4));
        String label = window.line() + "@" + (window.offset() + from) + ":";
        int to = end(window, from, hits.widthAfter(label));
        hits.add(window.line(), window.offset() + match, label + excerpt(window, from, to));
        shownUntil = window.offset() + to;
    }

    private static int end(Window window, int from, int width) {
        return Utf8.floor(window.text(), Math.min(window.text().length, from + width));
    }

    private static String excerpt(Window window, int from, int to) {
        String text = new String(window.text(), from, to - from, UTF_8);
        return to < window.text().length ? text + Hits.ELLIPSIS : text;
    }
}
