package example;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.CompletableFuture;
import org.springframework.core.env.Environment;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Calls a tool from a request, and reads the endpoint. The same controller serves MVC and WebFlux. */
@RestController
class WebCheck implements Application.Check {

    private final ToolRegistry tools;
    private final Environment environment;

    WebCheck(ToolRegistry tools, Environment environment) {
        this.tools = tools;
        this.environment = environment;
    }

    @GetMapping("/hang")
    CompletableFuture<String> hang() {
        return tools.callAsync(new ToolCall("", "hang", ""), ToolExecutionContext.empty())
                .thenApply(ToolResult::content);
    }

    @Override
    public void run() throws Exception {
        Application.expect(get("/hang"), "timeout_error");
        Application.expect(get("/actuator/tools"), "\"name\":\"quote\"");
        Application.expect(get("/actuator/tools/hang"), "agent.tools.overrides.hang.timeout");
    }

    private String get(String path) throws Exception {
        URI uri = URI.create("http://127.0.0.1:" + environment.getProperty("local.server.port") + path);
        return HttpClient.newHttpClient()
                .send(HttpRequest.newBuilder(uri).build(), BodyHandlers.ofString())
                .body();
    }
}
