package dev.agenttools.internal.repair;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The parts that a text gives of a date and time. A conversion neither drops a part nor makes one up. */
record DateTimeParts(
        @Nullable LocalDate date,
        @Nullable LocalTime time,
        @Nullable ZoneOffset offset,
        @Nullable ZoneId region) {

    private static final Pattern TIME = Pattern.compile(
            "(?:^|(?<=\\d)t|[,\\s]+(?:at\\s+)?)(?<hour>\\d{1,2})(?=:\\d\\d|\\s*[ap]\\.?m\\b)"
                    + "(?::(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?)?"
                    + "(?:\\s*(?<half>[ap])\\.?m\\b\\.?)?\\s*",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern ZONE = Pattern.compile(
            "(?:(?:(?:utc|gmt) ?)?(?<sign>[+-])(?<hours>\\d{1,2})(?::?(?<minutes>\\d\\d))?|(?<utc>z|utc|gmt))?"
                    + "\\s*(?:\\[?(?<region>[a-z]+/[\\w/+-]+|utc)]?)?",
            Pattern.CASE_INSENSITIVE);

    /** Throws {@link DateTimeException} for a text that is no date or time. */
    static DateTimeParts parse(String given) {
        String text = given.replace('\u202f', ' ').replace('\u00a0', ' ');
        Matcher time = TIME.matcher(text);
        if (!time.find()) {
            return new DateTimeParts(DateParser.date(text), null, null, null);
        }
        Matcher zone = ZONE.matcher(text.substring(time.end()));
        if (!zone.matches()) {
            throw new InvalidInputException("what follows the time is not an offset such as Z or +01:00");
        }
        if (mayBeRange(time, zone)) {
            throw new InvalidInputException(
                    "it could be a range of times; send one time, with seconds before any offset");
        }
        return new DateTimeParts(
                time.start() == 0 ? null : DateParser.date(text.substring(0, time.start())),
                timeOf(time),
                offsetOf(zone),
                zone.group("region") == null ? null : ZoneId.of(TextNormalizer.zone(zone.group("region"))));
    }

    /** As in "10:00-11:00" or "9am-5". */
    private static boolean mayBeRange(Matcher time, Matcher zone) {
        boolean iso = time.group().regionMatches(true, 0, "t", 0, 1);
        if (!zone.group().startsWith("-")
                || iso
                || time.group("second") != null
                || zone.group().matches("-\\d{4}")) {
            return false;
        }
        return time.group("half") != null
                || zone.group("minutes") == null
                || number(zone, "hours") >= number(time, "hour");
    }

    private static LocalTime timeOf(Matcher time) {
        int hour = number(time, "hour");
        String half = time.group("half");
        if (half != null) {
            if (hour < 1 || hour > 12) {
                throw new DateTimeException("Not on a 12-hour clock");
            }
            hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
        }
        String fraction = time.group("fraction");
        int nanos = fraction == null ? 0 : Integer.parseInt((fraction + "00000000").substring(0, 9));
        return LocalTime.of(hour, number(time, "minute"), number(time, "second"), nanos);
    }

    private static @Nullable ZoneOffset offsetOf(Matcher zone) {
        if (zone.group("sign") == null) {
            return zone.group("utc") == null ? null : ZoneOffset.UTC;
        }
        int sign = zone.group("sign").equals("-") ? -1 : 1;
        return ZoneOffset.ofHoursMinutes(sign * number(zone, "hours"), sign * number(zone, "minutes"));
    }

    private static int number(Matcher matcher, String group) {
        return matcher.group(group) == null ? 0 : Integer.parseInt(matcher.group(group));
    }

    LocalDate toDate() {
        refuseOffset();
        if (time != null && !time.equals(LocalTime.MIDNIGHT)) {
            throw new InvalidInputException("the time would be dropped, so send the date alone");
        }
        return required(date, "date");
    }

    LocalTime toTime() {
        refuseOffset();
        refuseDate();
        return required(time, "time");
    }

    LocalDateTime toDateTime() {
        refuseOffset();
        return required(date, "date").atTime(required(time, "time"));
    }

    OffsetTime toOffsetTime() {
        refuseDate();
        return required(time, "time").atOffset(required(offset, "offset"));
    }

    ZonedDateTime toMoment() {
        LocalDateTime local = required(date, "date").atTime(required(time, "time"));
        if (region == null) {
            return local.atZone(required(offset, "offset"));
        }
        // When clocks change, a local time occurs twice or not at all.
        List<ZoneOffset> valid = region.getRules().getValidOffsets(local);
        if (offset == null ? valid.size() != 1 : !valid.contains(offset)) {
            throw new InvalidInputException(
                    "the time zone does not have that time exactly once, or has another offset then");
        }
        return ZonedDateTime.ofStrict(local, offset != null ? offset : valid.get(0), region);
    }

    private void refuseOffset() {
        if (offset != null || region != null) {
            throw new InvalidInputException("the offset would be dropped, so send the local value without one");
        }
    }

    private void refuseDate() {
        if (date != null) {
            throw new InvalidInputException("the date would be dropped, so send the time alone");
        }
    }

    private static <T> T required(@Nullable T part, String name) {
        if (part == null) {
            throw new InvalidInputException("the " + name + " is missing");
        }
        return part;
    }
}
