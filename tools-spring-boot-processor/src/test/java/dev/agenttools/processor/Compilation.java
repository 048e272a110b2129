package dev.agenttools.processor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** A run of the real compiler, which finds the processor on its path and treats warnings as errors. */
record Compilation(Path classes, List<Diagnostic<? extends JavaFileObject>> diagnostics, ClassLoader loader) {

    private static final Pattern TYPE = Pattern.compile("(?:class|interface|record) ([A-Z]\\w*)");
    private static final String HEADER = "package shop; import dev.agenttools.*; import java.util.*;\n";

    /** Compiles each source as a file, beside what earlier runs left in the directory. */
    static Compilation of(Path directory, String... sources) throws IOException {
        return run(directory, List.of("-Xmaxerrs", "1000"), sources);
    }

    static Compilation withoutProcessor(Path directory, String source) throws IOException {
        return run(directory, List.of("-proc:none"), source);
    }

    private static Compilation run(Path directory, List<String> more, String... sources) throws IOException {
        Path classes = Files.createDirectories(directory.resolve("classes"));
        List<Path> files = new ArrayList<>();
        for (String source : sources) {
            Matcher type = TYPE.matcher(source);
            assertThat(type.find()).isTrue();
            files.add(Files.writeString(directory.resolve(type.group(1) + ".java"), HEADER + source));
        }
        String path = System.getProperty("java.class.path");
        List<String> options = new ArrayList<>(List.of("--release", "17", "-parameters", "-Werror"));
        // Without -processing, javac warns of each annotation that no processor claims, such as @Component.
        options.addAll(List.of("-Xlint:all,-processing,-path,-classfile,-auxiliaryclass", "-processorpath", path));
        options.addAll(List.of("-cp", classes + File.pathSeparator + path, "-d", classes.toString()));
        options.addAll(more);
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> collector = new DiagnosticCollector<>();
        try (StandardJavaFileManager manager = compiler.getStandardFileManager(collector, Locale.ROOT, UTF_8)) {
            compiler.getTask(null, manager, collector, options, null, manager.getJavaFileObjectsFromPaths(files))
                    .call();
        }
        ClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()}, Compilation.class.getClassLoader());
        return new Compilation(classes, collector.getDiagnostics(), loader);
    }

    List<String> messages(Diagnostic.Kind kind) {
        return diagnostics.stream()
                .filter(diagnostic -> diagnostic.getKind() == kind)
                .map(diagnostic -> diagnostic.getMessage(Locale.ROOT))
                .toList();
    }

    Class<?> type(String name) throws ClassNotFoundException {
        assertThat(diagnostics).allMatch(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.NOTE);
        return loader.loadClass("shop." + name);
    }

    Method method(String type, String name) throws ClassNotFoundException {
        return Arrays.stream(type(type).getDeclaredMethods())
                .filter(method -> method.getName().equals(name) && !method.isBridge())
                .findFirst()
                .orElseThrow();
    }
}
