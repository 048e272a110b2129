package dev.agenttools.internal.repair;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BigIntegerNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.LongNode;

/** Reads numbers exactly, within bounds that keep arithmetic on them cheap. */
public final class Numbers {

    public static final String TOO_LARGE = "the number has too many digits, or too large an exponent";

    /** Jackson's own limit, past which parsing is no longer linear. */
    public static final int MAX_LENGTH = 1000;

    /** This is a little more than a double allows. Printing 1e999999999 would take a gigabyte. */
    private static final int MAX_EXPONENT = 400;

    private static final Pattern NUMERAL = Pattern.compile("[+-]?+(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?+\\d++)?+");

    private Numbers() {}

    /** Whether the text is a decimal number, which unlike JSON's may have a plus sign or leading zeros. */
    public static boolean isNumeral(String text) {
        return NUMERAL.matcher(text).matches();
    }

    /** The number that a {@linkplain #isNumeral numeral} spells, or null if that is out of bounds. */
    public static @Nullable JsonNode parse(String numeral) {
        if (numeral.length() > MAX_LENGTH) {
            return null;
        }
        try {
            BigDecimal value = new BigDecimal(numeral);
            if (!isInBounds(value)) {
                return null;
            }
            boolean plainInteger = value.scale() == 0 && value.toString().equals(numeral);
            return plainInteger ? integer(value.toBigInteger()) : new DecimalWithText(value, numeral);
        } catch (NumberFormatException exponentOverflows) {
            return null;
        }
    }

    public static boolean isInBounds(BigDecimal value) {
        return value.scale() >= -MAX_EXPONENT && value.scale() - value.precision() <= MAX_EXPONENT;
    }

    /** The node that Jackson's parser would give for the integer. */
    public static JsonNode integer(BigInteger value) {
        if (value.bitLength() < Integer.SIZE) {
            return IntNode.valueOf(value.intValue());
        }
        return value.bitLength() < Long.SIZE ? LongNode.valueOf(value.longValue()) : BigIntegerNode.valueOf(value);
    }

    /** The characters that the model sent for a number, such as {@code 1e3} or {@code 1.50}. */
    public static String asWritten(JsonNode number) {
        return number instanceof DecimalWithText written ? written.text : number.asString();
    }

    private static final class DecimalWithText extends DecimalNode {

        private static final long serialVersionUID = 1L;

        private final String text;

        DecimalWithText(BigDecimal value, String text) {
            super(value);
            this.text = text;
        }

        /** From the text, since a decimal has no negative zero. */
        @Override
        public double doubleValue() {
            return Double.parseDouble(text);
        }

        @Override
        public float floatValue() {
            return Float.parseFloat(text);
        }
    }
}
