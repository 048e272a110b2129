package dev.agenttools.internal.redaction;

import static org.springframework.util.StringUtils.countOccurrencesOf;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a line of column names that holds a secret's name, and picks the kind of table that it starts. */
record TextTables(SecretNames names) implements KeyRule {

    /** The separators of columns, the least ambiguous first. */
    private static final String DELIMITERS = "┆│┃|\t;,^~:!\u001f";

    private static final Pattern RULER =
            Pattern.compile("(?=.*[-=─━═]{2})>?[-=+|:\\s\\u2500-\\u257f]+|[|: ]*-[-|: ]*\\|");

    /** A line that only stands above a header: the top of a box, or a spreadsheet's note of the separator. */
    private static final Pattern START = Pattern.compile("\\s*[┌╭╒┏]|sep=");

    /** Whether this is a line that is drawn between the rows. */
    static boolean isRuler(String line) {
        return !line.isEmpty() && RULER.matcher(line).matches();
    }

    @Override
    public @Nullable Finding find(Key key) {
        Text text = key.text();
        int at = key.end();
        int end = at;
        for (char c = text.read(end); !Text.isLineEnd(c); c = text.read(end)) {
            boolean assignment = c == ':' && Text.isOneOf(text.at(end - 1), "\"'");
            if (assignment || Text.isOneOf(c, "{}<=") || end - at > Table.LONGEST_HEADER) {
                return end - at > Text.NEAR ? Table.skip(at, end) : null;
            }
            end = text.next(end);
        }
        Lines lines = new Lines(text, text.level(end));
        int row = lines.next(end);
        Table table = row < 0 ? null : open(lines, at, end, row);
        boolean found = table != null && (table.certain || !text.isAmongCode(at));
        return found ? new Finding(at, end, table) : end - at > Text.NEAR ? Table.skip(at, end) : null;
    }

    private @Nullable Table open(Lines lines, int at, int end, int row) {
        int level = lines.level();
        int start = lines.startOf(at);
        // Jira and Confluence double the bars of a header, and ClickHouse writes it into the top of its box.
        String line = lines.text().unescaped(start, end);
        boolean top = line.contains("┌─");
        String header = top
                ? line.replace('─', ' ').replaceAll("[┌┬┐]", "│")
                : line.startsWith("||") ? line.replace("||", "|") : line;
        String below = lines.from(row);
        boolean ruled = isRuler(below);
        for (int i = 0; i < DELIMITERS.length(); i++) {
            char delimiter = DELIMITERS.charAt(i);
            if (header.strip().indexOf(delimiter) >= 0) {
                // A row under another row is no header, and neither is the first row under a ruler.
                String above = lines.above(start);
                String mark = String.valueOf(delimiter);
                boolean inside = countOccurrencesOf(above, mark) == countOccurrencesOf(header, mark)
                        ? !isRuler(above) || !ruled
                        : isRuler(above) && !ruled && header.strip().charAt(0) == delimiter;
                boolean first = top || START.matcher(above).lookingAt();
                return DelimitedTable.open(header, delimiter, level, first || ruled, inside && !first, names);
            }
        }
        return ruled || header.strip().contains("  ")
                ? AlignedTable.open(header, below, level, names)
                : DelimitedTable.open(header, ' ', level, false, false, names);
    }
}
