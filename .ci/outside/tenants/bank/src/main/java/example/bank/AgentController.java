package example.bank;

import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolRegistry;
import dev.agenttools.springai.SpringAiTools;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;

/** The routes by which a model's calls arrive. None of them passes a context. */
@RestController
class AgentController {

    private final ToolRegistry tools;
    private final ToolApprovals approvals;
    private final ChatClient chat;
    private final Visit visit;

    AgentController(ToolRegistry tools, ToolApprovals approvals, ChatClient.Builder chat, Visit visit) {
        this.tools = tools;
        this.approvals = approvals;
        this.chat = chat.defaultTools(SpringAiTools.callbacks(tools)).build();
        this.visit = visit;
    }

    @GetMapping("/tools/{name}")
    String schema(@PathVariable String name) {
        return tools.find(name).orElseThrow().inputSchema();
    }

    @PostMapping("/tools/{name}")
    String call(@PathVariable String name, @RequestBody String arguments) {
        return tools.call(name, arguments).content();
    }

    @PostMapping("/approvals/{id}")
    boolean approve(@PathVariable String id) {
        return approvals.approve(id);
    }

    @GetMapping("/chat/call")
    String chat(@RequestParam String topic) {
        visit.setTopic(topic);
        return chat.prompt(topic).call().content();
    }

    @GetMapping("/chat/stream")
    Flux<String> stream(@RequestParam String topic) {
        visit.setTopic(topic);
        return chat.prompt(topic).stream().content();
    }
}
