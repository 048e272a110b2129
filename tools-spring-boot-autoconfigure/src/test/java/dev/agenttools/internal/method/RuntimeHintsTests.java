package dev.agenttools.internal.method;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.proxies;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.reflection;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.resource;

import dev.agenttools.AgentTool;
import dev.agenttools.autoconfigure.AgentToolsAutoConfiguration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.GeneratedFiles;
import org.springframework.aot.generate.InMemoryGeneratedFiles;
import org.springframework.aot.generate.NameGenerator;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.aot.ApplicationContextAotGenerator;
import org.springframework.javapoet.ClassName;

class RuntimeHintsTests {

    private final InMemoryGeneratedFiles files = new InMemoryGeneratedFiles();

    @Test
    void methodsTheirTypesAndTheirJavadocAreReachable() {
        assertThat(process(true))
                .matches(reflection().onMethodInvocation(Desk.class, "handle"))
                .matches(reflection().onMethodInvocation(Request.class, "payments"))
                .matches(reflection().onMethodInvocation(Card.class, "number"))
                .matches(reflection().onMethodInvocation(Receipt.class, "id"))
                .matches(resource().forResource("META-INF/agent-tools/a.B.properties"));
        assertThat(files.getGeneratedFiles(GeneratedFiles.Kind.CLASS).keySet())
                .anyMatch(name -> name.contains("PaymentDesk$$SpringCGLIB"));
    }

    @Test
    void jdkProxyAndItsInterfaceAreReachable() {
        assertThat(process(false))
                .matches(proxies().forInterfaces(AopProxyUtils.completeJdkProxyInterfaces(Handler.class)))
                .matches(reflection().onMethodInvocation(Handler.class, "handle"));
    }

    private RuntimeHints process(boolean cglib) {
        DefaultGenerationContext generation =
                new DefaultGenerationContext(new NameGenerator(ClassName.get("example", "Application")), files);
        try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
            TestPropertyValues.of("spring.aop.proxy-target-class=" + cglib).applyTo(context);
            context.register(PaymentDesk.class, AgentToolsAutoConfiguration.class);
            new ApplicationContextAotGenerator().processAheadOfTime(context, generation);
        }
        return generation.getRuntimeHints();
    }

    sealed interface Payment permits Card {}

    record Card(String number) implements Payment {}

    record Request(List<Payment> payments) {}

    record Receipt(String id) {}

    interface Handler<T> {
        @AgentTool(description = "d")
        CompletableFuture<List<Receipt>> handle(T request);
    }

    abstract static class Desk<T> implements Handler<T> {
        @Override
        public CompletableFuture<List<Receipt>> handle(T request) {
            return CompletableFuture.completedFuture(List.of());
        }
    }

    static class PaymentDesk extends Desk<Request> {}
}
