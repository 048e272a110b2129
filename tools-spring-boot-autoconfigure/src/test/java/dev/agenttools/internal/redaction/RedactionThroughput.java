package dev.agenttools.internal.redaction;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Prints the redactor's throughput beside that of a dozen regular expressions, for the files given as arguments. */
public final class RedactionThroughput {

    private static final List<Pattern> DOZEN = Stream.of(
                    "AKIA[0-9A-Z]{16}",
                    "gh[pousr]_[A-Za-z0-9]{36}",
                    "glpat-[\\w-]{20}",
                    "sk-[\\w-]{20,}",
                    "AIza[\\w-]{35}",
                    "xox[abprs]-[\\w-]{10,}",
                    "[sr]k_live_[A-Za-z0-9]{24}",
                    "eyJ[\\w-]+\\.[\\w-]+\\.[\\w-]+",
                    "-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]+-----END [A-Z ]*PRIVATE KEY-----",
                    "(?i)bearer [\\w.~+/-]{16,}",
                    "://[^/:\\s]+:[^@/\\s]+@",
                    "(?i)(?:password|secret|api_key)\"?\\s*[:=]\\s*\\S+")
            .map(Pattern::compile)
            .toList();

    private static final int ROUNDS = 15;
    private static final long ROUND_NANOS = 20_000_000;

    /** Keeps the results alive. */
    static long characters;

    private RedactionThroughput() {}

    public static void main(String[] files) throws IOException {
        Redactor redactor = Redactor.standard();
        List<String> texts = new ArrayList<>();
        for (String file : files) {
            texts.add(Files.readString(Path.of(file)));
        }
        // Every text first, so that the compiler has seen all kinds, as it has in an application.
        for (String text : texts) {
            nanos(redactor::redact, text);
            nanos(RedactionThroughput::withRegexes, text);
        }
        System.out.printf("%-26s %14s %14s %6s%n", "million characters a second", "redactor", "regexes", "ratio");
        for (int i = 0; i < files.length; i++) {
            String text = texts.get(i);
            double ours = Double.MAX_VALUE;
            double theirs = Double.MAX_VALUE;
            for (int round = 0; round < ROUNDS; round++) {
                ours = Math.min(ours, nanos(redactor::redact, text));
                theirs = Math.min(theirs, nanos(RedactionThroughput::withRegexes, text));
            }
            double scale = 1000.0 * text.length();
            System.out.printf(
                    "%-27s %14.0f %14.0f %6.1f%n",
                    Path.of(files[i]).getFileName(), scale / ours, scale / theirs, theirs / ours);
        }
    }

    private static String withRegexes(String text) {
        String redacted = text;
        for (Pattern pattern : DOZEN) {
            redacted = pattern.matcher(redacted).replaceAll("[REDACTED]");
        }
        return redacted;
    }

    private static double nanos(UnaryOperator<String> redaction, String text) {
        long start = System.nanoTime();
        int runs = 0;
        do {
            characters += redaction.apply(text).length();
            runs++;
        } while (System.nanoTime() - start < ROUND_NANOS);
        return (System.nanoTime() - start) / (double) runs;
    }
}
