package dev.agenttools.internal.validation;

import com.networknt.schema.Error;
import com.networknt.schema.ExecutionConfig;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.annotation.Annotation;
import com.networknt.schema.annotation.Annotations;
import dev.agenttools.internal.repair.StepBudget;
import java.util.List;
import java.util.Locale;

/**
 * One run of the schema validator, bounded in time, stack and memory. The validator's own limits are missing in the
 * older versions that Spring AI selects, so this counts through the methods that every 3.x version calls.
 */
final class BoundedExecution extends ExecutionContext {

    /** This is enough for the deepest arguments, and fits a thread's stack. */
    private static final int MAX_NESTED_SCHEMAS = 400;

    private static final int MAX_ERRORS = 500;

    private final StepBudget steps;
    private final Annotations annotations = new AncestorAnnotations();

    BoundedExecution(int length, boolean failFast) {
        super(ExecutionConfig.builder()
                .locale(Locale.ROOT)
                .formatAssertionsEnabled(true)
                .failFast(failFast)
                .build());
        this.steps = new StepBudget(length);
    }

    /** The validator calls this before each keyword. */
    @Override
    public void evaluationPathAddLast(String token) {
        steps.step();
        if (getEvaluationSchema().size() > MAX_NESTED_SCHEMAS) {
            throw StepBudget.tooComplex();
        }
        super.evaluationPathAddLast(token);
    }

    @Override
    public void addError(Error error) {
        if (getErrors().size() < MAX_ERRORS) {
            super.addError(error);
        }
    }

    /** A union passes its members' errors up in bulk, which bypasses {@link #addError}. */
    @Override
    public void setErrors(List<Error> errors) {
        if (errors.size() > MAX_ERRORS) {
            errors.subList(MAX_ERRORS, errors.size()).clear();
        }
        super.setErrors(errors);
    }

    @Override
    public Annotations getAnnotations() {
        return annotations;
    }

    /**
     * Drops the annotations of values that the validator has left. Only {@code unevaluatedProperties} and {@code
     * unevaluatedItems} read annotations, and only those of their own value.
     */
    private static final class AncestorAnnotations extends Annotations {

        @Override
        public void put(Annotation annotation) {
            asMap().keySet()
                    .removeIf(location -> !annotation.getInstanceLocation().startsWith(location));
            super.put(annotation);
        }
    }
}
