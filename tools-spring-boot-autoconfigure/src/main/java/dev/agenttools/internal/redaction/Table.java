package dev.agenttools.internal.redaction;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Passes over the rows of a table cell by cell, and collects the secrets in the columns that the header names. It
 * keeps no positions, so a table and each of its cells may be longer than any buffer.
 */
abstract class Table implements Extent {

    /** How long a header may be. It fits into the margin before a block. */
    static final int LONGEST_HEADER = Text.BEHIND - Text.NEAR;

    private static final Pattern COLUMN_NAME =
            Pattern.compile("(?!.*(?:\\w@|:[ /]))[\\p{L}\\p{M}\\p{N}\\p{So}\\p{Sc}_ .()\\[\\]#/%?*'&+@:-]{0,64}");

    /** A name that is likelier a column beside a password than the password itself. */
    static final Pattern ACCOUNT = Pattern.compile("(?i).*(?:user|name|mail|id|login|role|account|owner|host)");

    /** A line that starts with a column's usual name, or has a secret's name and no number. */
    private static final Pattern NEW_HEADER =
            Pattern.compile("(?iu)^\\W*(?:\\w+_)?(?:id|name)\\b|^\\D*(?:(?<!\\p{L})|api|user|access|client)(?:"
                    + String.join("|", Vocabulary.SECRETS) + "|" + String.join("|", Vocabulary.TRANSLATIONS)
                    + ")(?![\\p{L}!@#$])\\D*+$");

    /** What a SQL client prints under the rows. */
    static final Pattern FOOTER = Pattern.compile("\\s*[(\\[]?\\d+ rows?\\b.*");

    /** How many JSON strings the table is in. */
    final int level;

    /** False if the header may be something else, such as a line of prose. Then only random values are secrets. */
    final boolean certain;

    /** For each column, its name if that is a secret's. */
    private final List<@Nullable SecretName> columns;

    private final List<Finding> secrets = new ArrayList<>();

    private @Nullable Extent cell;
    private boolean confirmed;
    private boolean abandoned;

    /** A column's name, and what it says about the values. */
    record SecretName(String name, Kind kind) {}

    Table(List<@Nullable SecretName> columns, int level, boolean certain) {
        this.columns = columns;
        this.certain = certain;
        this.level = level;
    }

    /** The columns of a header, or null if none is a secret's or this is no header. A label may precede the first. */
    static @Nullable List<@Nullable SecretName> columnsOf(List<String> header, SecretNames names) {
        List<@Nullable SecretName> columns = new ArrayList<>();
        boolean secret = false;
        for (String name : header) {
            boolean valid = COLUMN_NAME.matcher(name).matches() && !name.equals(Finding.MASK);
            if (!columns.isEmpty()
                    && (!valid || (name.length() > 11 && Words.hasDigit(name) && Words.looksRandom(name)))) {
                return null;
            }
            Kind kind = valid ? names.kindOf(name) : null;
            // A table that starts with "Secret" lists secrets by their names.
            boolean listed = name.equalsIgnoreCase("secret")
                    && columns.size() == (header.get(0).isEmpty() ? 1 : 0);
            columns.add(kind == null ? null : new SecretName(name, listed ? Kind.SECRET : kind));
            secret |= kind != null;
        }
        return secret ? columns : null;
    }

    /** Whether a row may be a name with its value, as in {@code password,swordfish}, and so no header. */
    static boolean mayBePair(List<String> header, SecretNames names) {
        return header.size() == 2
                && names.kindOf(header.get(0)) != null
                && !ACCOUNT.matcher(header.get(1)).matches();
    }

    /** A finding without secrets, which keeps the rule from reading a long stretch again at each of its keywords. */
    static Finding skip(int from, int to) {
        return new Finding(from, to, new Table(new ArrayList<@Nullable SecretName>(), 0, true) {
            @Override
            int nextCell(Text text, int at) {
                return at;
            }
        });
    }

    /** Moves from the end of a cell towards the next, and calls {@link #enter} there. It stays if the table ends. */
    abstract int nextCell(Text text, int at);

    final int enter(int start, Extent extent) {
        cell = extent;
        return start;
    }

    final Lines lines(Text text) {
        return new Lines(text, level);
    }

    /** The row after the empty lines that start here, or -1 if there is none or it starts another table. */
    final int rowAfterGap(Text text, int gap) {
        Lines lines = lines(text);
        int row = gap;
        while (row >= 0 && row - gap < Text.NEAR && lines.endsAt(row)) {
            row = lines.next(row);
        }
        if (row < 0 || !certain || width() == 1) {
            return -1;
        }
        String line = lines.from(row);
        int below = lines.next(lines.endOf(row));
        boolean header = NEW_HEADER.matcher(line).find() || (below >= 0 && TextTables.isRuler(lines.from(below)));
        return header || line.isEmpty() || TextTables.isRuler(line) ? -1 : row;
    }

    final Extent restOfLine() {
        return (text, at) -> lines(text).endsAt(at) ? at : text.next(at);
    }

    final int width() {
        return columns.size();
    }

    final boolean isSecret(int column) {
        return column < columns.size() && columns.get(column) != null;
    }

    /** Judges a cell's value. An uncertain table ends unless its first value is a secret. */
    final boolean admits(Text text, int column, String value) {
        SecretName name = column < columns.size() ? columns.get(column) : null;
        if (name == null || value.isEmpty()) {
            return false;
        }
        Key key = new Key(text, 0, 0, name.name(), name.kind(), "");
        boolean secret = certain ? key.admits(value) : key.admitsAsRandom(value);
        confirmed |= certain || secret;
        abandoned = !confirmed;
        return secret;
    }

    final void add(Finding secret) {
        secrets.add(secret);
    }

    /** Takes the secrets that were found since the last call. */
    final List<Finding> drain() {
        List<Finding> found = List.copyOf(secrets);
        secrets.clear();
        return found;
    }

    @Override
    public final int step(Text text, int at) {
        int next = cell == null ? at : cell.step(text, at);
        if (next > at) {
            return next;
        }
        cell = null;
        return abandoned ? at : nextCell(text, at);
    }
}
