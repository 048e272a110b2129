package dev.agenttools.internal.engine;

import dev.agenttools.ToolRegistry;
import dev.agenttools.internal.redaction.Redactor;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Logs failures as redacted text. The exception itself never reaches the logger, which would print it as it is. */
public final class FailureLog {

    private static final Log logger = LogFactory.getLog(ToolRegistry.class);

    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}&&[^\\t\\n]]");
    private static final int LONGEST_LINE = 2_000;
    private static final int MOST_LINES = 500;
    private static final int LONGEST_LABEL = 128;

    private final Redactor redactor;

    public FailureLog(Redactor redactor) {
        this.redactor = redactor;
    }

    /** Logs a tool's unexpected failure, and returns the reference under which it can be found. */
    String report(String tool, Throwable failure) {
        String ref = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong(), 12);
        if (logger.isErrorEnabled()) {
            logger.error("Tool " + tool + " failed (ref " + ref + ")" + trace(failure));
        }
        return ref;
    }

    /** Logs a failure that does not fail the call. */
    public void warn(String what, Throwable failure) {
        if (logger.isWarnEnabled()) {
            logger.warn(what + trace(failure));
        }
    }

    /** Makes a model's name or id fit for a trace or an audit line. */
    public String label(String text) {
        if (text.isEmpty()) {
            return text;
        }
        String label = shorten(redactor.redact(text), LONGEST_LABEL);
        boolean plain = label.chars().allMatch(c -> c >= ' ' && c < 0x7f);
        return plain ? label : CONTROLS.matcher(label.replace('\n', '?')).replaceAll("?");
    }

    private String trace(Throwable failure) {
        StringWriter printed = new StringWriter();
        try {
            failure.printStackTrace(new PrintWriter(printed));
        } catch (RuntimeException | StackOverflowError ex) {
            printed.write(failure.getClass().getName() + ", which cannot be printed");
        }
        // Every line is indented, so that text in a message cannot pose as a log entry.
        StringBuilder text = new StringBuilder();
        redactor.redact(printed.toString())
                .lines()
                .limit(MOST_LINES)
                .forEach(line -> text.append("\n\t")
                        .append(CONTROLS.matcher(shorten(line, LONGEST_LINE)).replaceAll("?")));
        return text.toString();
    }

    private static String shorten(String text, int most) {
        if (text.length() <= most) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(most - 1)) ? most - 1 : most) + "...";
    }
}
