package dev.agenttools.processor;

import java.util.List;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;

/**
 * The tools that a class declares or inherits.
 *
 * @param hierarchy the class, its superclasses and its interfaces
 * @param annotated whether one of those has {@code @AgentTool}
 * @param candidates the methods that this annotation could mean
 */
record ToolClass(
        List<TypeElement> hierarchy, List<ToolMethod> tools, boolean annotated, List<ExecutableElement> candidates) {

    TypeElement type() {
        return hierarchy.get(0);
    }
}
