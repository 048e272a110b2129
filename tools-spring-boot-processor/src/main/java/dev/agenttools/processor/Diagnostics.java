package dev.agenttools.processor;

import java.util.HashSet;
import java.util.Set;
import javax.annotation.processing.Messager;
import javax.lang.model.element.Element;
import javax.tools.Diagnostic;

/** Reports a problem with its location and fix. A problem that several classes inherit is reported once. */
final class Diagnostics {

    private final Messager messager;
    private final Set<String> printed = new HashSet<>();

    Diagnostics(Messager messager) {
        this.messager = messager;
    }

    void error(ToolClass owner, ToolMethod tool, String problem, String fix) {
        print(Diagnostic.Kind.ERROR, owner, tool, problem + " " + fix);
    }

    void error(ToolClass owner, String problem, String fix) {
        messager.printMessage(
                Diagnostic.Kind.ERROR, owner.type().getSimpleName() + ": " + problem + " " + fix, owner.type());
    }

    /** Reports what an override can fix. It is a note, because a warning would fail a build that uses -Werror. */
    void note(ToolClass owner, ToolMethod tool, String problem) {
        print(Diagnostic.Kind.NOTE, owner, tool, problem + " Start-up fails unless an override changes that.");
    }

    private void print(Diagnostic.Kind kind, ToolClass owner, ToolMethod tool, String text) {
        Element declaring = ToolMethod.classOf(tool.method());
        String message = tool.place() + ": " + text;
        if (printed.add(declaring + message)) {
            // An inherited method may have no source to point at.
            messager.printMessage(kind, message, declaring.equals(owner.type()) ? tool.method() : owner.type());
        }
    }
}
