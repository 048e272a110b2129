package dev.agenttools.internal.schema;

import dev.agenttools.internal.repair.ArgumentPath;
import dev.agenttools.internal.repair.Numbers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The shapes of numbers. None is rounded to an integer or allowed to overflow. */
public enum NumberShape implements Shape {
    BYTE(Byte.MAX_VALUE),
    SHORT(Short.MAX_VALUE),
    INT(Integer.MAX_VALUE),
    LONG(Long.MAX_VALUE),
    BIG_INTEGER(Long.MAX_VALUE),
    FLOAT(0),
    DOUBLE(0),
    DECIMAL(0);

    private static final Map<Class<?>, NumberShape> BY_TYPE = Map.of(
            Byte.class, BYTE,
            Short.class, SHORT,
            Integer.class, INT,
            Long.class, LONG,
            BigInteger.class, BIG_INTEGER,
            Float.class, FLOAT,
            Double.class, DOUBLE,
            BigDecimal.class, DECIMAL,
            Number.class, DECIMAL);

    /** "1.000" means one in English, and a thousand in much of Europe. */
    private static final Pattern MAYBE_THOUSANDS = Pattern.compile("[+-]?[1-9]\\d{0,2}\\.000");

    private final long max;

    NumberShape(long max) {
        this.max = max;
    }

    public static @Nullable NumberShape of(Class<?> type) {
        return BY_TYPE.get(ClassUtils.resolvePrimitiveIfNecessary(type));
    }

    boolean isInteger() {
        return max != 0;
    }

    @Override
    public String expected() {
        return isInteger() ? "an integer" : "a number";
    }

    @Override
    public @Nullable Shape match(JsonToken token, JsonParser parser) {
        boolean fits;
        if (token == JsonToken.VALUE_NUMBER_INT) {
            boolean small = isInteger() && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER;
            fits = small ? inRange(parser.getLongValue()) : holds(parser.getBigIntegerValue());
        } else if (token != JsonToken.VALUE_NUMBER_FLOAT || isInteger()) {
            fits = false;
        } else if (this == DECIMAL) {
            fits = Numbers.isInBounds(parser.getDecimalValue());
        } else {
            double value = this == FLOAT ? parser.getFloatValue() : parser.getDoubleValue();
            fits = Double.isFinite(value) && (value != 0 || new BigDecimal(parser.getString()).signum() == 0);
        }
        return fits ? this : null;
    }

    private boolean inRange(long value) {
        return value <= max && value >= -max - 1;
    }

    private boolean holds(BigInteger value) {
        if (this == BIG_INTEGER || this == DECIMAL) {
            return true;
        }
        if (isInteger()) {
            return value.bitLength() < Long.SIZE && inRange(value.longValue());
        }
        // A floating-point type may round a fraction. A long integer is probably an id, so it must stay exact.
        Number nearest = this == FLOAT ? (Number) value.floatValue() : (Number) value.doubleValue();
        BigDecimal exact = new BigDecimal(value);
        return Double.isFinite(nearest.doubleValue())
                && (new BigDecimal(nearest.doubleValue()).compareTo(exact) == 0
                        || new BigDecimal(nearest.toString()).compareTo(exact) == 0);
    }

    @Override
    public JsonNode repair(JsonNode value, ArgumentPath at) {
        if (!value.isString()) {
            return value.isNumber() ? fit(value, at) : at.refuse(value, this);
        }
        String text = value.stringValue().strip();
        if (!Numbers.isNumeral(text)
                || (isInteger() && MAYBE_THOUSANDS.matcher(text).matches())) {
            return at.refuse(value, this, "send plain digits, without a unit or thousands separators");
        }
        JsonNode number = Numbers.parse(text);
        return number != null ? fit(number, at) : at.refuse(value, this, Numbers.TOO_LARGE);
    }

    private JsonNode fit(JsonNode number, ArgumentPath at) {
        if (number.isIntegralNumber()) {
            return holds(number.bigIntegerValue()) ? number : at.refuse(number, this, range());
        }
        BigDecimal exact = number.decimalValue();
        if (isInteger()) {
            BigInteger whole = exact.toBigInteger();
            return new BigDecimal(whole).compareTo(exact) == 0
                    ? fit(Numbers.integer(whole), at)
                    : at.refuse(number, this, "it must have no fraction");
        }
        if (this == DECIMAL) {
            return number;
        }
        double nearest = this == FLOAT ? exact.floatValue() : exact.doubleValue();
        boolean fits = Double.isFinite(nearest) && (nearest != 0 || exact.signum() == 0);
        return fits ? number : at.refuse(number, this, range());
    }

    private String range() {
        return isInteger()
                ? "it must be from " + (-max - 1) + " to " + max
                : "it is too large, too small or too long to be kept";
    }

    @Override
    public void describe(ObjectNode schema, SchemaWriter writer) {
        schema.put("type", isInteger() ? "integer" : "number");
        // A model seldom leaves the wider ranges, so they are not worth their bytes in every prompt.
        if (this == BYTE || this == SHORT) {
            schema.put("minimum", -max - 1).put("maximum", max);
        }
    }
}
