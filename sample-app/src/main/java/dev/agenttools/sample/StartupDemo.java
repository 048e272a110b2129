package dev.agenttools.sample;

import static dev.agenttools.sample.SampleApplication.CLERK;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import dev.agenttools.sample.desk.Step;
import dev.agenttools.sample.desk.SupportDesk;
import java.util.List;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Runs a batch of calls at start-up and prints what a model would see, then opens the conversation. */
@Component
@ConditionalOnBooleanProperty(name = "sample.demo", matchIfMissing = true)
class StartupDemo implements ApplicationRunner {

    private static final List<ToolCall> BATCH = List.of(
            new ToolCall("A success", "findOrders", "{\"email\": \"ada@example.com\", \"limit\": 1}"),
            new ToolCall("A bad argument", "findOrders", "{\"email\": \"ada@example.com\", \"limit\": 2.5}"),
            new ToolCall("A retry", "trackShipment", "{\"trackingNumber\": \"PK-1002\"}"),
            new ToolCall("A timeout", "trackShipment", "{\"trackingNumber\": \"PK-1003\"}"),
            new ToolCall("A cut, redacted log", "readLog", "{}"));

    private final ToolRegistry tools;
    private final SupportDesk desk;
    private final Environment environment;

    StartupDemo(ToolRegistry tools, SupportDesk desk, Environment environment) {
        this.tools = tools;
        this.desk = desk;
        this.environment = environment;
    }

    @Override
    public void run(ApplicationArguments arguments) {
        List<ToolResult> results = tools.callAll(BATCH, CLERK);
        for (int i = 0; i < BATCH.size(); i++) {
            print(BATCH.get(i), results.get(i));
        }
        results.stream().flatMap(result -> result.artifactId().stream()).forEach(this::search);
        print(desk.start());
        System.out.printf(
                "%nThe support desk is at http://127.0.0.1:%s/%n", environment.getProperty("local.server.port"));
    }

    private void search(String artifactId) {
        String arguments = "{\"id\": \"%s\", \"pattern\": \"ERROR\"}".formatted(artifactId);
        ToolCall call = new ToolCall("A search of the whole log", "search_artifact", arguments);
        print(call, tools.call(call.name(), call.arguments(), CLERK));
    }

    private static void print(ToolCall call, ToolResult result) {
        System.out.printf(
                "%n== %s: %s %s (attempts: %d, %d ms)%n%s%n",
                call.id(),
                call.name(),
                call.arguments(),
                result.attempts(),
                result.duration().toMillis(),
                result.content());
    }

    private static void print(SupportDesk.View conversation) {
        System.out.printf("%n== A support conversation (model: %s)%n", conversation.model());
        for (Step step : conversation.steps()) {
            if (step instanceof Step.Words words) {
                System.out.printf("%s: %s%n", words.speaker(), words.text());
            } else if (step instanceof Step.Batch batch) {
                batch.calls().forEach(call -> System.out.printf("    %s -> %s%n", call.tool(), call.outcome()));
            }
        }
        System.out.printf("Status: %s%n", conversation.status());
    }
}
