package example.reactive;

import dev.agenttools.ToolCall;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import dev.agenttools.springai.SpringAiTools;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@RestController
class ChatController {

    private final ChatClient chat;
    private final ToolRegistry tools;

    ChatController(ChatClient.Builder chat, ToolRegistry tools) {
        this.chat = chat.defaultTools(SpringAiTools.callbacks(tools)).build();
        this.tools = tools;
    }

    @GetMapping("/chat")
    Flux<String> chat() {
        return chat.prompt("Help me").stream().content();
    }

    @GetMapping("/tools/{name}")
    Mono<String> call(@PathVariable String name) {
        return Mono.fromFuture(() -> tools.callAsync(new ToolCall("", name, "{}"), ToolExecutionContext.empty()))
                .map(ToolResult::content);
    }
}
