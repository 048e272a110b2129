package dev.agenttools;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A mistake in how a tool is declared or configured. It stops start-up, or is thrown by a later registration. */
public final class InvalidToolException extends IllegalArgumentException {

    private static final long serialVersionUID = 1L;

    private final String place;
    private final String problem;
    private final String fix;

    /** Reports a mistake at a method, which prints as {@code OrderTools.refund(String, BigDecimal)}. */
    public InvalidToolException(Method method, String problem, String fix) {
        this(placeOf(method), problem, fix, null);
    }

    /** Reports a mistake at a place such as a property key or a bean. */
    public InvalidToolException(String place, String problem, String fix) {
        this(place, problem, fix, null);
    }

    /** Reports a mistake that showed as another exception. */
    public InvalidToolException(String place, String problem, String fix, @Nullable Throwable cause) {
        super(place + ": " + problem + " " + fix, cause);
        this.place = place;
        this.problem = problem;
        this.fix = fix;
    }

    /** Prints a method as messages name it. */
    public static String placeOf(Method method) {
        return Arrays.stream(method.getParameterTypes())
                .map(Class::getSimpleName)
                .collect(Collectors.joining(
                        ", ", method.getDeclaringClass().getSimpleName() + "." + method.getName() + "(", ")"));
    }

    /** Where the mistake is. */
    public String place() {
        return place;
    }

    /** What is wrong, and why it matters. */
    public String problem() {
        return problem;
    }

    /** What to do about it. */
    public String fix() {
        return fix;
    }
}
