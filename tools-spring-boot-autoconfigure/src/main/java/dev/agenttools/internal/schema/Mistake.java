package dev.agenttools.internal.schema;

import dev.agenttools.InvalidToolException;

/** A fault in a declaration, found where the tool is not known, since a type's shape is shared by all that use it. */
public final class Mistake extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String fix;

    public Mistake(String problem, String fix) {
        super(problem);
        this.problem = problem;
        this.fix = fix;
    }

    /** The same mistake, said to be in a parameter or property. */
    Mistake in(String member) {
        return new Mistake(member + ": " + problem, fix);
    }

    public InvalidToolException at(String place) {
        return new InvalidToolException(place, problem, fix);
    }
}
