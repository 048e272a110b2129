package dev.agenttools.internal.repair;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.MonthDay;
import java.time.YearMonth;
import java.time.temporal.ChronoField;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates in figures or with English names. Each method throws {@link DateTimeException} for other text. */
final class DateParser {

    private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})[-/.](\\d{1,2})[-/.](\\d{1,2})");
    private static final Pattern COMPACT = Pattern.compile("((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)");
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d{1,2})[-/.] ?(\\d{1,2})[-/.] ?(\\d{4})");
    private static final Pattern SEPARATORS = Pattern.compile("[\\s,./-]+");
    private static final Pattern YEAR = Pattern.compile("\\d{4}");
    private static final Pattern DAY = Pattern.compile("(\\d{1,2})(?:ST|ND|RD|TH)?");

    private DateParser() {}

    static LocalDate date(String text) {
        Matcher figures = YEAR_FIRST.matcher(text);
        if (figures.matches() || figures.usePattern(COMPACT).matches()) {
            return LocalDate.of(group(figures, 1), group(figures, 2), group(figures, 3));
        }
        if (figures.usePattern(YEAR_LAST).matches()) {
            int low = Math.min(group(figures, 1), group(figures, 2));
            int high = Math.max(group(figures, 1), group(figures, 2));
            if (high <= 12 && low != high) {
                throw new InvalidInputException("it is ambiguous, since either figure could be the month");
            }
            return LocalDate.of(group(figures, 3), low, high);
        }
        Map<ChronoField, Integer> fields = fieldsOf(text);
        Integer weekday = fields.remove(ChronoField.DAY_OF_WEEK);
        LocalDate date = LocalDate.of(
                take(fields, ChronoField.YEAR),
                take(fields, ChronoField.MONTH_OF_YEAR),
                take(fields, ChronoField.DAY_OF_MONTH));
        if (weekday != null && weekday != date.getDayOfWeek().getValue()) {
            throw new InvalidInputException("that date is not on that day of the week");
        }
        return date;
    }

    static YearMonth yearMonth(String text) {
        Map<ChronoField, Integer> fields = fieldsOf(text);
        // Beside a year alone, a small figure is the month.
        ChronoField month =
                fields.containsKey(ChronoField.MONTH_OF_YEAR) ? ChronoField.MONTH_OF_YEAR : ChronoField.DAY_OF_MONTH;
        return whole(YearMonth.of(take(fields, ChronoField.YEAR), take(fields, month)), fields);
    }

    static MonthDay monthDay(String text) {
        Map<ChronoField, Integer> fields = fieldsOf(text);
        return whole(
                MonthDay.of(take(fields, ChronoField.MONTH_OF_YEAR), take(fields, ChronoField.DAY_OF_MONTH)), fields);
    }

    private static Map<ChronoField, Integer> fieldsOf(String text) {
        Map<ChronoField, Integer> fields = new EnumMap<>(ChronoField.class);
        for (String word : SEPARATORS.split(text.toUpperCase(Locale.ROOT), -1)) {
            Matcher day = DAY.matcher(word);
            Month month = named(Month.values(), word);
            DayOfWeek weekday = named(DayOfWeek.values(), word);
            if (YEAR.matcher(word).matches()) {
                put(fields, ChronoField.YEAR, Integer.parseInt(word));
            } else if (day.matches()) {
                put(fields, ChronoField.DAY_OF_MONTH, group(day, 1));
            } else if (month != null) {
                put(fields, ChronoField.MONTH_OF_YEAR, month.getValue());
            } else if (weekday != null) {
                put(fields, ChronoField.DAY_OF_WEEK, weekday.getValue());
            } else if (!word.isEmpty() && !word.equals("OF") && !word.equals("THE")) {
                throw new DateTimeException("Unknown word");
            }
        }
        return fields;
    }

    private static <E extends Enum<E>> @Nullable E named(E[] constants, String word) {
        for (E constant : constants) {
            if (word.length() >= 3 && constant.name().startsWith(word)) {
                return constant;
            }
        }
        return null;
    }

    private static void put(Map<ChronoField, Integer> fields, ChronoField field, int value) {
        if (fields.put(field, value) != null) {
            throw new DateTimeException("Repeated " + field);
        }
    }

    private static int take(Map<ChronoField, Integer> fields, ChronoField field) {
        Integer value = fields.remove(field);
        if (value == null) {
            throw new DateTimeException("Missing " + field);
        }
        return value;
    }

    private static <T> T whole(T value, Map<ChronoField, Integer> unused) {
        if (!unused.isEmpty()) {
            throw new DateTimeException("Surplus " + unused.keySet());
        }
        return value;
    }

    private static int group(Matcher matcher, int group) {
        return Integer.parseInt(matcher.group(group));
    }
}
