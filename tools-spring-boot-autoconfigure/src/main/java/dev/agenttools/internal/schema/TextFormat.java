package dev.agenttools.internal.schema;

import dev.agenttools.internal.repair.ArgumentPath;
import dev.agenttools.internal.repair.InvalidInputException;
import dev.agenttools.internal.repair.TextNormalizer;
import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Base64;
import java.util.Currency;
import java.util.Date;
import java.util.HashMap;
import java.util.IllformedLocaleException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * The JDK's types that are written as a string. JSON Schema's formats {@code time} and {@code date-time} demand an
 * offset, so the local types have a pattern instead.
 */
public enum TextFormat implements Shape {
    DATE(LocalDate.class, "format", "date", "a date such as 2030-01-31"),
    TIME(LocalTime.class, "pattern", "^\\d\\d:\\d\\d(:\\d\\d(\\.\\d+)?)?$", "a time such as 14:30"),
    DATE_TIME(
            LocalDateTime.class,
            "pattern",
            "^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d(:\\d\\d(\\.\\d+)?)?$",
            "a local date and time such as 2030-01-31T14:30"),
    OFFSET_TIME(OffsetTime.class, "format", "time", "a time with an offset, such as 14:30:00+01:00"),
    INSTANT(Instant.class),
    OFFSET_DATE_TIME(OffsetDateTime.class),
    ZONED_DATE_TIME(ZonedDateTime.class),
    LEGACY_DATE(Date.class),
    YEAR(java.time.Year.class, "pattern", "^\\d{4}$", "a year such as 2030"),
    YEAR_MONTH(YearMonth.class, "pattern", "^\\d{4}-\\d\\d$", "a month such as 2030-01"),
    MONTH_DAY(MonthDay.class, "pattern", "^--\\d\\d-\\d\\d$", "a day of the year such as --01-31"),
    DURATION(Duration.class, "format", "duration", "a duration in days, hours, minutes and seconds, such as PT1H30M"),
    PERIOD(Period.class, "pattern", "^P(\\d+Y)?(\\d+M)?(\\d+W)?(\\d+D)?$", "a period such as P1Y2M3D"),
    /** A raw schema's duration, which may have both months and hours. No Java type stands for it. */
    ISO_DURATION(Void.class, "format", "duration", "a duration such as PT1H30M"),
    ZONE(ZoneId.class, "description", "A time zone such as Europe/Paris", "a time zone such as Europe/Paris"),
    OFFSET(ZoneOffset.class, "pattern", "^(Z|[+-]\\d\\d:\\d\\d)$", "an offset such as +01:00"),
    UUID(java.util.UUID.class, "format", "uuid", "a UUID of 32 hexadecimal digits in five groups"),
    URI(java.net.URI.class, "format", "uri", "an absolute URI such as https://example.com/a"),
    LOCATOR(URL.class, "format", "uri", "a URL such as https://example.com/a"),
    LOCALE(Locale.class, "description", "A language tag such as en-US", "a language tag such as en-US"),
    CURRENCY(Currency.class, "pattern", "^[A-Z]{3}$", "a currency code such as EUR"),
    CHARACTER(Character.class, "pattern", "^[\\s\\S]$", "one character"),
    BYTES(byte[].class, "contentEncoding", "base64", "Base64 text"),
    PATH(Path.class, "description", "A file's path", "a file's path"),
    FILE(File.class, "description", "A file's path", "a file's path");

    /** The formats of a raw schema that are enforced. The others only describe, as the specification allows. */
    public static final Map<String, List<TextFormat>> BY_SCHEMA_FORMAT = Map.of(
            "date", List.of(DATE),
            "date-time", List.of(OFFSET_DATE_TIME),
            // Many generators write "time" for a local time, although the format has an offset.
            "time", List.of(TIME, OFFSET_TIME),
            "duration", List.of(ISO_DURATION),
            "uuid", List.of(UUID));

    private static final Map<Class<?>, TextFormat> BY_TYPE = new HashMap<>();

    static {
        for (TextFormat format : values()) {
            BY_TYPE.put(format.type, format);
        }
        BY_TYPE.remove(Void.class);
    }

    private final Class<?> type;
    private final String keyword;
    private final String keywordValue;
    private final String expected;

    TextFormat(Class<?> moment) {
        this(moment, "format", "date-time", "a date and time with an offset, such as 2030-01-31T14:30:00Z");
    }

    TextFormat(Class<?> type, String keyword, String keywordValue, String expected) {
        this.type = type;
        this.keyword = keyword;
        this.keywordValue = keywordValue;
        this.expected = expected;
    }

    public static @Nullable TextFormat of(Class<?> type) {
        return BY_TYPE.get(ClassUtils.resolvePrimitiveIfNecessary(type));
    }

    /** The value of well-formed text, or null. */
    public @Nullable Object parse(String text) {
        try {
            return switch (this) {
                case DATE -> LocalDate.parse(text);
                case TIME -> LocalTime.parse(text);
                case DATE_TIME -> LocalDateTime.parse(text);
                case OFFSET_TIME -> OffsetTime.parse(text);
                case INSTANT -> OffsetDateTime.parse(text).toInstant();
                case OFFSET_DATE_TIME -> OffsetDateTime.parse(text);
                case ZONED_DATE_TIME -> zoned(text);
                case LEGACY_DATE -> legacyDate(OffsetDateTime.parse(text).toInstant());
                case YEAR -> text.matches("\\d{4}") ? java.time.Year.parse(text) : null;
                case YEAR_MONTH -> YearMonth.parse(text);
                case MONTH_DAY -> MonthDay.parse(text);
                case DURATION -> Duration.parse(text);
                case PERIOD -> Period.parse(text);
                case ISO_DURATION -> TextNormalizer.isIsoDuration(text) ? text : null;
                case ZONE -> ZoneId.of(text);
                case OFFSET -> ZoneOffset.of(text);
                case UUID -> uuid(text);
                case URI -> absolute(java.net.URI.create(text));
                case LOCATOR -> java.net.URI.create(text).toURL();
                case LOCALE -> locale(text);
                case CURRENCY -> Currency.getInstance(text);
                case CHARACTER -> text.length() == 1 ? text.charAt(0) : null;
                case BYTES -> isPlaceholder(text) ? null : Base64.getDecoder().decode(text);
                case PATH -> text.isEmpty() || isPlaceholder(text) ? null : Path.of(text);
                case FILE -> text.isEmpty() || isPlaceholder(text) ? null : new File(text);
            };
        } catch (DateTimeException
                | IllegalArgumentException
                | ArithmeticException
                | IllformedLocaleException
                | MalformedURLException ex) {
            return null;
        }
    }

    /** Whether a parsed value holds several strings of its own, as a URI holds its scheme, host and path. */
    public boolean hasManyParts() {
        return this == URI || this == LOCATOR || this == PATH || this == LOCALE;
    }

    boolean isTemporal() {
        return TemporalAccessor.class.isAssignableFrom(type) || this == LEGACY_DATE;
    }

    /** These words are valid as a path and as Base64, but a model sends them to mean no value. */
    private static boolean isPlaceholder(String text) {
        return text.equals("null") || text.equals("None");
    }

    /** The JDK silently changes a value whose offset contradicts its zone. */
    private static @Nullable ZonedDateTime zoned(String text) {
        ZonedDateTime value = ZonedDateTime.parse(text);
        int zone = text.indexOf('[');
        return zone < 0 || OffsetDateTime.parse(text.substring(0, zone)).equals(value.toOffsetDateTime())
                ? value
                : null;
    }

    private static @Nullable Date legacyDate(Instant moment) {
        return moment.truncatedTo(ChronoUnit.MILLIS).equals(moment) ? Date.from(moment) : null;
    }

    /** The JDK also takes "1-2-3-4-5", and drops surplus digits. */
    private static java.util.@Nullable UUID uuid(String text) {
        java.util.UUID value = java.util.UUID.fromString(text);
        return value.toString().equalsIgnoreCase(text) ? value : null;
    }

    private static java.net.@Nullable URI absolute(java.net.URI uri) {
        return uri.isAbsolute() ? uri : null;
    }

    /** The grammar of tags also allows "English" and "None", which name no language. */
    private static @Nullable Locale locale(String text) {
        if (text.isEmpty() || text.length() > TextNormalizer.MAX_LENGTH) {
            return null;
        }
        Locale value = new Locale.Builder().setLanguageTag(text).build();
        return value.getLanguage().length() <= 3 ? value : null;
    }

    /** One text for all that spell the same value, so that two keys of a map cannot silently become one. */
    String normalized(String text) {
        Object value = parse(text);
        return value != null ? print(value) : text;
    }

    /** The well-formed text of a value of any of these types. */
    public static String print(Object value) {
        if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        if (value instanceof Locale locale) {
            return locale.toLanguageTag();
        }
        return value.getClass() == Date.class ? ((Date) value).toInstant().toString() : value.toString();
    }

    @Override
    public String expected() {
        return expected;
    }

    /** Only the token is checked here. The deserializer throws if the text is not well-formed. */
    @Override
    public @Nullable Shape match(JsonToken token, JsonParser parser) {
        return token == JsonToken.VALUE_STRING ? this : null;
    }

    @Override
    public JsonNode repair(JsonNode value, ArgumentPath at) {
        if (value.isIntegralNumber() && (this == YEAR || this == CHARACTER)) {
            return repair(StringNode.valueOf(value.asString()), at);
        }
        if (!value.isString()) {
            return at.refuse(value, this);
        }
        if (parse(value.stringValue()) != null) {
            return value;
        }
        try {
            String normalized = TextNormalizer.of(value.stringValue().strip(), this);
            if (parse(normalized) != null) {
                return StringNode.valueOf(normalized);
            }
            at.refuse(() -> "expected " + expected);
            return value;
        } catch (InvalidInputException ex) {
            return at.refuse(value, this, ex.reason());
        }
    }

    @Override
    public void describe(ObjectNode schema, SchemaWriter writer) {
        schema.put("type", "string").put(keyword, keywordValue);
    }
}
