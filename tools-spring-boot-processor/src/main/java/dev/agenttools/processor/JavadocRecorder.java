package dev.agenttools.processor;

import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.tools.Diagnostic;
import javax.tools.StandardLocation;

/** Writes each class's texts in the format that the library's {@code Javadocs} describes and reads. */
final class JavadocRecorder {

    private static final String VERSION = "1";

    private final ProcessingEnvironment environment;
    private final Elements elements;
    private final Set<ExecutableElement> included = new HashSet<>();
    private final Set<ExecutableElement> describedByClass = new HashSet<>();

    JavadocRecorder(ProcessingEnvironment environment) {
        this.environment = environment;
        this.elements = environment.getElementUtils();
    }

    void include(ToolMethod tool) {
        included.addAll(tool.declarations());
        if (tool.isAnnotatedOnItsClass()) {
            describedByClass.add(tool.method());
        }
    }

    void write(TypeElement type) {
        String resource = "META-INF/agent-tools/" + elements.getBinaryName(type) + ".properties";
        Properties previous = previous(resource);
        SortedMap<String, String> texts = new TreeMap<>();
        for (ExecutableElement method : ElementFilter.methodsIn(type.getEnclosedElements())) {
            // An incremental build may compile an interface without the class that makes its method a tool.
            if (included.contains(method) || (!previous.isEmpty() && isListed(method, previous))) {
                addMethod(method, texts);
            }
        }
        if (type.getKind() == ElementKind.RECORD) {
            DocComment comment = DocComment.of(type, elements);
            for (Element component : type.getRecordComponents()) {
                texts.put("#" + component.getSimpleName(), comment.parameter(component));
            }
        }
        texts.values().removeIf(String::isEmpty);
        // A resource cannot be deleted from here, so one that is out of date is emptied.
        if (!texts.isEmpty() || !previous.isEmpty()) {
            store(type, resource, texts);
        }
    }

    private boolean isListed(ExecutableElement method, Properties previous) {
        String key = key(method);
        return previous.stringPropertyNames().stream().anyMatch(name -> name.startsWith(key));
    }

    private void addMethod(ExecutableElement method, Map<String, String> texts) {
        DocComment comment = DocComment.of(method, elements);
        String key = key(method);
        String text = comment.mainText();
        if (text.isEmpty() && describedByClass.contains(method)) {
            text = DocComment.of(ToolMethod.classOf(method), elements).mainText();
        }
        texts.put(key, text);
        for (int i = 0; i < method.getParameters().size(); i++) {
            texts.put(key + "#" + i, comment.parameter(method.getParameters().get(i)));
        }
    }

    private String key(ExecutableElement method) {
        return method.getParameters().stream()
                .map(parameter -> binaryName(environment.getTypeUtils().erasure(parameter.asType())))
                .collect(Collectors.joining(",", method.getSimpleName() + "(", ")"));
    }

    /** Avoids {@code TypeMirror.toString()}, which includes type annotations. */
    private String binaryName(TypeMirror type) {
        return switch (type.getKind()) {
            case ARRAY -> binaryName(((ArrayType) type).getComponentType()) + "[]";
            case DECLARED ->
                elements.getBinaryName((TypeElement) ((DeclaredType) type).asElement())
                        .toString();
            default -> type.getKind().name().toLowerCase(Locale.ROOT);
        };
    }

    private Properties previous(String resource) {
        Properties previous = new Properties();
        try (InputStream in = environment
                .getFiler()
                .getResource(StandardLocation.CLASS_OUTPUT, "", resource)
                .openInputStream()) {
            previous.load(in);
            return previous;
        } catch (IOException absent) {
            return new Properties();
        }
    }

    /** Avoids {@code Properties.store}, whose date, order and line ends would make builds irreproducible. */
    private void store(TypeElement type, String resource, SortedMap<String, String> texts) {
        try (Writer out = environment
                .getFiler()
                .createResource(StandardLocation.CLASS_OUTPUT, "", resource, type)
                .openWriter()) {
            out.write("version=" + VERSION + "\n");
            for (Map.Entry<String, String> entry : texts.entrySet()) {
                out.write(escape(entry.getKey()) + "=" + escape(entry.getValue()) + "\n");
            }
        } catch (IOException ex) {
            environment.getMessager().printMessage(Diagnostic.Kind.ERROR, "Cannot write " + resource + ": " + ex, type);
        }
    }

    private static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        text.chars().forEach(c -> {
            switch (c) {
                case '\\', '#' -> escaped.append('\\').append((char) c);
                case '\n' -> escaped.append("\\n");
                default -> escaped.append(c < ' ' || c > '~' ? "\\u%04x".formatted(c) : Character.toString(c));
            }
        });
        return escaped.toString();
    }
}
