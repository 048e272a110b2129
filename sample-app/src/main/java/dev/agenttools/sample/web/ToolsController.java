package dev.agenttools.sample.web;

import static dev.agenttools.sample.SampleApplication.CLERK;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.agenttools.ToolConfig;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Lists the tools, and calls one as a model would. */
@RestController
@RequestMapping("/api/tools")
class ToolsController {

    private final ToolRegistry tools;
    private final int maxBytes;

    ToolsController(ToolRegistry tools, ToolConfig config) {
        this.tools = tools;
        this.maxBytes = Math.toIntExact(config.arguments().maxSize().toBytes());
    }

    @GetMapping
    List<Tool> list() {
        return tools.permittedTo(CLERK).tools().stream()
                .map(tool -> new Tool(
                        tool.name(), tool.description(), tool.readOnly(), tool.idempotent(), tool.inputSchema()))
                .toList();
    }

    /** Answers 200 for a failed call too, since a failure is a result like any other. */
    @PostMapping("/{name}")
    ResponseEntity<String> call(@PathVariable String name, InputStream body) throws IOException {
        // A stream, because @RequestBody would re-encode what curl labels as a form. One byte past the limit is enough
        // for the registry to refuse the call.
        String arguments = new String(body.readNBytes(maxBytes + 1), UTF_8);
        ToolResult result = tools.call(name, arguments, CLERK);
        return ResponseEntity.ok()
                .contentType(new MediaType(MediaType.TEXT_PLAIN, UTF_8))
                .header("Tool-Outcome", result.outcome())
                .header("Tool-Attempts", String.valueOf(result.attempts()))
                .header("Tool-Millis", String.valueOf(result.duration().toMillis()))
                .body(result.content());
    }

    record Tool(
            String name,
            String description,
            boolean readOnly,
            boolean idempotent,
            @JsonRawValue String inputSchema) {}
}
