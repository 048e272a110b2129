package dev.agenttools.internal.schema;

import dev.agenttools.ToolArg;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.internal.schema.ArgumentConvention.Declaration;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringValueResolver;

/** The one place that reads what annotations declare about an argument: ours first, then other conventions'. */
public final class Conventions {

    private static final Declaration NOTHING = new Declaration("", "", false, null);

    private final List<ArgumentConvention> all = new ArrayList<>();

    public Conventions(List<ArgumentConvention> others, StringValueResolver placeholders) {
        all.add(new ToolArgConvention());
        all.addAll(others);
        all.add(new WebConvention(placeholders));
    }

    boolean injects(Class<?> type) {
        for (ArgumentConvention convention : all) {
            if (convention.injects(type)) {
                return true;
            }
        }
        return false;
    }

    /** Merges the declarations of one argument. For each attribute, the first that sets it wins. */
    public Declaration describe(List<? extends AnnotatedElement> elements) {
        Declaration merged = NOTHING;
        for (ArgumentConvention convention : all) {
            for (AnnotatedElement element : elements) {
                Declaration next = convention.describe(element);
                merged = next == null ? merged : merge(merged, next);
            }
        }
        return merged;
    }

    static Declaration merge(Declaration first, Declaration second) {
        return new Declaration(
                first.name().isEmpty() ? second.name() : first.name(),
                first.description().isEmpty() ? second.description() : first.description(),
                first.optional() || second.optional(),
                first.defaultValue() == null ? second.defaultValue() : first.defaultValue());
    }

    private static final class ToolArgConvention implements ArgumentConvention {

        @Override
        public @Nullable Declaration describe(AnnotatedElement element) {
            ToolArg arg = element.getAnnotation(ToolArg.class);
            if (arg == null) {
                return null;
            }
            String defaultValue = arg.defaultValue().equals(ToolArg.NO_DEFAULT) ? null : arg.defaultValue();
            return new Declaration(arg.name(), arg.description(), false, defaultValue);
        }

        @Override
        public boolean injects(Class<?> parameterType) {
            return parameterType == ToolExecutionContext.class;
        }
    }
}
