package dev.agenttools.internal.validation;

import com.networknt.schema.Error;
import com.networknt.schema.OutputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.path.NodePath;
import dev.agenttools.internal.repair.ArgumentPath;
import dev.agenttools.internal.repair.InvalidInputException;
import dev.agenttools.internal.schema.InvalidDeclarationException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Validates a tree against a JSON Schema, in bounded time, and words the errors without quoting the input. */
public final class SchemaCheck {

    /** Repair reports these, in better words. */
    private static final Set<String> REPORTED_BY_REPAIR =
            Set.of("type", "required", "additionalProperties", "propertyNames", "format", "enum", "const");

    private static final Set<String> ABOUT_A_KEY =
            Set.of("required", "additionalProperties", "unevaluatedProperties", "propertyNames");

    private final @Nullable Schema schema;

    private SchemaCheck(@Nullable Schema schema) {
        this.schema = schema;
    }

    /** A check against a tool's raw schema. */
    public static SchemaCheck of(JsonNode schema) {
        return new SchemaCheck(RawSchemas.compile(schema));
    }

    /** A check against a generated schema. It checks nothing if the validator cannot compile its Java patterns. */
    public static SchemaCheck ofGenerated(String schema) {
        try {
            return of(JsonMapper.shared().readTree(schema));
        } catch (InvalidDeclarationException ex) {
            return new SchemaCheck(null);
        }
    }

    /** Throws {@link InvalidInputException} if finding out would take too long. */
    public boolean isValid(JsonNode tree, int length) {
        return errorsIn(tree, length, true).isEmpty();
    }

    /** Records each error whose path has no error yet. */
    public void addErrors(JsonNode tree, ArgumentPath root) {
        add(tree, root, false);
    }

    /** Records the errors of one value that has the right shape. */
    public void addEachError(JsonNode value, ArgumentPath at) {
        errorsIn(value, at.length(), false).forEach(error -> record(error, at));
    }

    /** Records the errors that repair does not look for, such as a broken bound. */
    public void addBrokenBounds(JsonNode tree, ArgumentPath root) {
        add(tree, root, true);
    }

    private void add(JsonNode tree, ArgumentPath root, boolean boundsOnly) {
        if (root.errors().isFull()) {
            return;
        }
        Set<String> known = root.errors().paths();
        List<Error> errors = errorsIn(tree, root.length(), false);
        for (Error error : errors) {
            // Repair has already chosen a union's member, so type errors from the other members are irrelevant.
            boolean irrelevant = REPORTED_BY_REPAIR.contains(error.getKeyword()) && (boundsOnly || isInUnion(error));
            boolean summary = error.getKeyword().equals("oneOf");
            if (!irrelevant && !summary && !known.contains(pathOf(error, root).toString())) {
                record(error, root);
            }
        }
        if (root.errors().isEmpty()) {
            errors.forEach(error -> record(error, root));
        }
    }

    private static void record(Error error, ArgumentPath root) {
        pathOf(error, root).refuse(() -> (isInUnion(error) ? "for one of the allowed forms, " : "") + messageOf(error));
    }

    private List<Error> errorsIn(JsonNode tree, int length, boolean firstOnly) {
        if (schema == null) {
            return List.of();
        }
        return schema.validate(new BoundedExecution(length, firstOnly), tree, OutputFormat.DEFAULT);
    }

    private static boolean isInUnion(Error error) {
        NodePath path = error.getEvaluationPath();
        for (int i = 0; i + 1 < path.getNameCount(); i++) {
            if (path.getElement(i + 1) instanceof Integer
                    && (path.getElement(i).equals("anyOf") || path.getElement(i).equals("oneOf"))) {
                return true;
            }
        }
        return false;
    }

    private static ArgumentPath pathOf(Error error, ArgumentPath root) {
        ArgumentPath path = root;
        NodePath location = error.getInstanceLocation();
        for (int i = 0; i < location.getNameCount(); i++) {
            path = path.child(location.getElement(i));
        }
        boolean aboutKey = ABOUT_A_KEY.contains(error.getKeyword()) && error.getProperty() != null;
        return aboutKey ? path.child(error.getProperty()) : path;
    }

    private static String messageOf(Error error) {
        String message = switch (error.getKeyword()) {
            case "required" -> "is required";
            case "additionalProperties", "unevaluatedProperties" -> "unknown key";
            case "propertyNames" -> "the key is not allowed";
            case "dependencies" -> "some keys need others beside them: " + error.getSchemaNode();
            case "false" -> "is not allowed";
            default -> Objects.requireNonNullElse(error.getMessage(), "");
        };
        return message.isEmpty() || message.length() > 1000 ? "breaks the schema's " + error.getKeyword() : message;
    }
}
