package dev.agenttools.internal.repair;

import dev.agenttools.ToolException;
import dev.agenttools.internal.binding.BindingRules;
import dev.agenttools.internal.schema.Shape;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A path into a call's arguments, at which errors are recorded. No error quotes a value, which may be secret. */
public final class ArgumentPath {

    /** A longer key is left out whole, since a piece of a secret would escape redaction. */
    private static final int MAX_KEY_LENGTH = 64;

    private final Call call;
    private final ArgumentErrors errors;
    private final @Nullable ArgumentPath parent;
    private final Object step;
    private final int depth;

    /** What all positions in one call's arguments share. */
    private record Call(BindingRules rules, int maxDepth, int length, StepBudget steps, MemoryBudget memory) {}

    private ArgumentPath(Call call, ArgumentErrors errors, @Nullable ArgumentPath parent, Object step, int depth) {
        this.call = call;
        this.errors = errors;
        this.parent = parent;
        this.step = step;
        this.depth = depth;
    }

    /**
     * The arguments object of a text of the given length.
     *
     * @param typed whether the repaired tree is then bound to Java types
     */
    public static ArgumentPath root(BindingRules rules, ArgumentLimits limits, int length, boolean typed) {
        Call call = new Call(rules, limits.maxDepth(), length, new StepBudget(length), new MemoryBudget(limits, typed));
        return new ArgumentPath(call, ArgumentErrors.listed(), null, "", 0);
    }

    /** The root for errors in values that are already bound. */
    public static ArgumentPath root(BindingRules rules) {
        return root(rules, ArgumentLimits.NONE, Integer.MAX_VALUE, false);
    }

    /** The path of a key or, for an {@code Integer}, of an index. */
    public ArgumentPath child(Object keyOrIndex) {
        // Unions within unions are tried in every combination, which the input's size does not bound.
        call.steps.step();
        return new ArgumentPath(call, errors, this, keyOrIndex, depth + 1);
    }

    public MemoryBudget memory() {
        return call.memory;
    }

    public BindingRules rules() {
        return call.rules;
    }

    public ArgumentErrors errors() {
        return errors;
    }

    /** The length of the call's text. */
    public int length() {
        return call.length;
    }

    int maxDepth() {
        return call.maxDepth;
    }

    /** Whether an object or a list here would be nested too deeply. */
    public boolean isAtMaxDepth() {
        return depth >= call.maxDepth;
    }

    /** The value as the shape repairs it, or null if it cannot. Nothing is recorded. */
    public @Nullable JsonNode attempt(Shape shape, JsonNode value) {
        ArgumentPath trial = trial();
        JsonNode repaired = shape.repair(value, trial);
        return trial.errors.isEmpty() ? repaired : null;
    }

    /** How many problems the shape has with the value. Nothing is recorded. */
    public int countErrors(Shape shape, JsonNode value) {
        ArgumentPath trial = trial();
        shape.repair(value, trial);
        return trial.errors.count();
    }

    private ArgumentPath trial() {
        return new ArgumentPath(call, ArgumentErrors.counted(), parent, step, depth);
    }

    public void refuse(String problem) {
        errors.add(this, () -> problem);
    }

    public void refuse(Supplier<String> problem) {
        errors.add(this, problem);
    }

    /** Records that the value is of the wrong kind, and returns it. */
    public JsonNode refuse(JsonNode value, Shape shape) {
        refuse(() -> "expected " + shape.expected() + ", but got " + kindOf(value));
        return value;
    }

    /** Records why the value does not fit, and returns it. */
    public JsonNode refuse(JsonNode value, Shape shape, String reason) {
        refuse(() -> "expected " + shape.expected() + "; " + reason);
        return value;
    }

    /** The failure that lists the problems so far. */
    public ToolException refusal(@Nullable Throwable cause) {
        return errors.refusal(call.rules.toolName(), cause);
    }

    public void throwIfRefused() {
        if (!errors.isEmpty()) {
            throw refusal(null);
        }
    }

    /** The path as in {@code lines[0].sku}, which is empty for the arguments object. */
    @Override
    public String toString() {
        if (parent == null) {
            return "";
        }
        String before = parent.toString();
        if (step instanceof Integer) {
            return before + "[" + step + "]";
        }
        return (before.isEmpty() ? "" : before + ".") + shown(step.toString());
    }

    private static String shown(String key) {
        if (key.length() > MAX_KEY_LENGTH || key.chars().anyMatch(Character::isISOControl)) {
            return "(a key of " + key.length() + " characters)";
        }
        return key.isBlank() ? '"' + key + '"' : key;
    }

    private static String kindOf(JsonNode value) {
        return switch (value.getNodeType()) {
            case OBJECT -> "an object";
            case ARRAY -> "a list";
            case NUMBER -> "a number";
            case STRING -> "a string";
            case BOOLEAN -> "a boolean";
            default -> "null";
        };
    }
}
