package dev.agenttools.internal.repair;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;

/** Counts the steps of one pass over the arguments, and ends a pass that takes too many or is interrupted. */
public final class StepBudget {

    /** A short pass never looks, so a Java caller whose thread is already interrupted can still call a tool. */
    private static final int STEPS_PER_INTERRUPT_CHECK = 1024;

    private final long limit;
    private long steps;

    /** A budget that is linear in the length of the text. */
    public StepBudget(int length) {
        this.limit = 200_000 + 8L * length;
    }

    /** A budget for work that is linear anyway, and only has to notice an interrupt. */
    public static StepBudget unlimited() {
        return new StepBudget(Integer.MAX_VALUE);
    }

    public static InvalidInputException tooComplex() {
        return new InvalidInputException("they are too complex to check; send less, or nest it less deeply");
    }

    public static ToolException interrupted() {
        return new ToolException(new ToolError(
                ToolErrorCode.CANCELLED,
                "The call was cancelled while its arguments were checked. The tool did not run."));
    }

    /**
     * Counts one step. It leaves the thread's interrupt status as it is.
     *
     * @throws InvalidInputException if the steps are used up
     * @throws ToolException with the code {@code cancelled}, if the thread is interrupted
     */
    public void step() {
        if (++steps > limit) {
            throw tooComplex();
        }
        if (steps % STEPS_PER_INTERRUPT_CHECK == 0 && Thread.currentThread().isInterrupted()) {
            throw interrupted();
        }
    }
}
