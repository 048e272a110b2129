package dev.agenttools.internal.redaction;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a secret's name in a {@code CREATE TABLE}, since the {@code INSERT}s of a dump name no columns. */
record SqlDump(SecretNames names) implements KeyRule {

    private static final Pattern TYPE =
            Pattern.compile("(?i)(?:\\\\*+[\"`])? +(?:n?(?:var)?char|\\w*text|\\w*blob|\\w*binary)");

    private static final Pattern CREATE =
            Pattern.compile("(?i)CREATE TABLE (?:IF NOT EXISTS )?[\"`]?([\\w.]+)[\"`]?\\s*$");

    private static final Pattern COLUMN = Pattern.compile("\\w+");

    @Override
    public @Nullable Finding find(Key key) {
        Text text = key.text();
        int list = text.matches(TYPE, key.end()) ? TupleTable.startOfList(text, key.start()) : -1;
        Matcher create = list < 0 ? null : CREATE.matcher(text.unescaped(list - Text.NEAR, list));
        if (create == null || !create.find()) {
            return null;
        }
        int level = Lines.around(text, list).level();
        List<String> header = new ArrayList<>();
        int end = ListItem.readAll(text, list, level, 4 * Text.NEAR, header);
        header.replaceAll(definition -> COLUMN.matcher(definition)
                .results()
                .findFirst()
                .map(MatchResult::group)
                .orElse(""));
        List<Table.@Nullable SecretName> columns = Table.columnsOf(header, names);
        Pattern insert = Pattern.compile(
                "(?is).*?INSERT INTO (?:\\\\*+[\"`])?" + Pattern.quote(create.group(1)) + "(?:\\\\*+[\"`])? VALUES");
        Matcher rows = text.match(insert, end, Table.LONGEST_HEADER);
        return columns == null || rows == null
                ? Table.skip(key.start(), end)
                : new Finding(end, rows.end(), new TupleTable(columns, level, true, "'", insert));
    }
}
