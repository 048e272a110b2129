package dev.agenttools.processor;

import java.util.HashSet;
import java.util.Set;
import javax.annotation.processing.Messager;
import javax.lang.model.element.Element;
import javax.tools.Diagnostic;

/** Says where a mistake is, what is wrong and what to do, once however many classes inherit it. */
final class Report {

    private final Messager messager;
    private final Set<String> said = new HashSet<>();

    Report(Messager messager) {
        this.messager = messager;
    }

    void error(ToolClass owner, ToolMethod tool, String problem, String fix) {
        say(Diagnostic.Kind.ERROR, owner, tool, problem + " " + fix);
    }

    void error(ToolClass owner, String problem, String fix) {
        messager.printMessage(
                Diagnostic.Kind.ERROR, owner.type().getSimpleName() + ": " + problem + " " + fix, owner.type());
    }

    /** For what an override can mend. A warning would fail a build that treats warnings as errors. */
    void note(ToolClass owner, ToolMethod tool, String problem) {
        say(Diagnostic.Kind.NOTE, owner, tool, problem + " Start-up fails unless an override changes that.");
    }

    private void say(Diagnostic.Kind kind, ToolClass owner, ToolMethod tool, String text) {
        Element declaring = ToolMethod.classOf(tool.method());
        String message = tool.place() + ": " + text;
        if (said.add(declaring + message)) {
            // An inherited method may have no source to point at.
            messager.printMessage(kind, message, declaring.equals(owner.type()) ? tool.method() : owner.type());
        }
    }
}
