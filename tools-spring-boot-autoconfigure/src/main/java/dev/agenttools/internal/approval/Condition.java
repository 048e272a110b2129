package dev.agenttools.internal.approval;

import dev.agenttools.InvalidToolException;
import dev.agenttools.internal.engine.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.ExpressionState;
import org.springframework.expression.spel.SpelEvaluationException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.Assign;
import org.springframework.expression.spel.ast.BeanReference;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.ConstructorReference;
import org.springframework.expression.spel.ast.FunctionReference;
import org.springframework.expression.spel.ast.MethodReference;
import org.springframework.expression.spel.ast.OpDec;
import org.springframework.expression.spel.ast.OpDivide;
import org.springframework.expression.spel.ast.OpEQ;
import org.springframework.expression.spel.ast.OpInc;
import org.springframework.expression.spel.ast.Projection;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.Selection;
import org.springframework.expression.spel.ast.TypeReference;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;

/** A {@code confirm-when} condition: SpEL on the arguments, checked when the tool is declared. */
final class Condition {

    private static final Log logger = LogFactory.getLog(Condition.class);

    private static final SpelExpressionParser PARSER = new SpelExpressionParser();

    private static final Set<Class<?>> NOT_ALLOWED = Set.of(
            Assign.class,
            OpInc.class,
            OpDec.class,
            TypeReference.class,
            ConstructorReference.class,
            BeanReference.class,
            FunctionReference.class);

    private final String text;
    private final String place;
    private final Set<String> names;
    private final SpelExpression expression;
    private final List<OpEQ> equalities = new ArrayList<>();
    private final AtomicBoolean warned = new AtomicBoolean();

    Condition(String text, String place, Set<String> names) {
        this.text = text;
        this.place = place;
        this.names = names;
        try {
            this.expression = PARSER.parseRaw(text);
        } catch (ParseException | IllegalStateException | SpelEvaluationException ex) {
            throw mistake("is not valid SpEL. " + ex.getMessage(), "Write a condition such as 'amount > 100'.");
        }
        check(expression.getAST(), true, true);
    }

    /** True unless the condition is known to be false for the call. */
    boolean mayHold(Call call) {
        try {
            ConditionContext context = new ConditionContext(call.arguments().byName());
            if (expression.getValue(context) instanceof Boolean holds) {
                return holds || equalities.stream().anyMatch(equality -> isNearMiss(equality, context));
            }
            warn("it gives neither true nor false");
        } catch (RuntimeException ex) {
            // The exception's message can quote an argument.
            warn(
                    ex instanceof SpelEvaluationException spel
                            ? spel.getMessageCode().name()
                            : ex.getClass().getName());
        }
        return true;
    }

    /**
     * Finds mistakes in a part of the condition.
     *
     * @param onArguments whether the part applies to the arguments, and not to the value before a dot
     * @param scopeIsArguments whether it is outside any selection or projection, where names are an element's
     */
    private void check(SpelNode node, boolean onArguments, boolean scopeIsArguments) {
        if (NOT_ALLOWED.contains(node.getClass()) || (onArguments && node instanceof MethodReference)) {
            throw mistake(
                    "has '" + node.toStringAST() + "', but can only read the arguments.",
                    "Compare with '==', and use no types, beans or functions.");
        }
        if (node instanceof OpDivide) {
            throw mistake(
                    "divides, which SpEL rounds to the digits that the model happened to send.",
                    "Multiply the other side instead.");
        }
        if (scopeIsArguments && node instanceof OpEQ equality) {
            equalities.add(equality);
        }
        if (onArguments && node instanceof PropertyOrFieldReference property) {
            checkName(property.getName());
        } else if (node instanceof VariableReference
                && !Set.of("#this", "#root").contains(node.toStringAST())) {
            checkName(node.toStringAST().substring(1));
        }
        boolean scope = scopeIsArguments && !(node instanceof Selection || node instanceof Projection);
        for (int i = 0; i < node.getChildCount(); i++) {
            check(node.getChild(i), scope && !(node instanceof CompoundExpression && i > 0), scope);
        }
    }

    private static boolean isNearMiss(OpEQ equality, ConditionContext context) {
        try {
            ExpressionState state = new ExpressionState(context);
            return ConditionContext.isNearMiss(
                    context,
                    equality.getLeftOperand().getValue(state),
                    equality.getRightOperand().getValue(state));
        } catch (RuntimeException unreached) {
            // The whole condition could be evaluated, so it skips this part.
            return false;
        }
    }

    private void checkName(String name) {
        if (!names.contains(name)) {
            throw mistake(
                    "names '" + name + "', which is no argument of the tool.",
                    "Use one of " + new TreeSet<>(names) + ", and put text in single quotes.");
        }
    }

    private InvalidToolException mistake(String problem, String fix) {
        return new InvalidToolException(place, "The condition \"" + text + "\" " + problem, fix);
    }

    private void warn(String why) {
        if (warned.compareAndSet(false, true)) {
            logger.warn("The condition at " + place + " could not be evaluated (" + why
                    + "). Such calls need confirmation. This is logged once.");
        }
    }
}
