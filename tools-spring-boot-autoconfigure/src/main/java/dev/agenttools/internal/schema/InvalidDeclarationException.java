package dev.agenttools.internal.schema;

import dev.agenttools.InvalidToolException;

/** An invalid declaration. Tools share the shapes of types, so the code that catches this adds the tool's name. */
public final class InvalidDeclarationException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String fix;

    public InvalidDeclarationException(String problem, String fix) {
        super(problem);
        this.problem = problem;
        this.fix = fix;
    }

    /** Returns this failure with the name of the parameter or property that has it. */
    InvalidDeclarationException in(String member) {
        return new InvalidDeclarationException(member + ": " + problem, fix);
    }

    public InvalidToolException at(String place) {
        return new InvalidToolException(place, problem, fix);
    }
}
