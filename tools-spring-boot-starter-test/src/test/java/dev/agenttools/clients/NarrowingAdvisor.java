package dev.agenttools.clients;

import java.util.ArrayList;
import java.util.List;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.advisor.ToolCallingAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisorChain;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisorChain;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.model.tool.ToolCallingManager;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.definition.ToolDefinition;
import org.springframework.ai.tool.function.FunctionToolCallback;

/**
 * Stands in for Spring AI's tool search in one request, through the same hooks: it has its manager list the tools, and
 * then passes on only the search tool and what that has found.
 */
final class NarrowingAdvisor extends ToolCallingAdvisor {

    private final List<String> index = new ArrayList<>();
    private final List<String> found = new ArrayList<>();
    private final List<ToolCallback> offered = new ArrayList<>();
    private final ToolCallback search = FunctionToolCallback.builder("toolSearchTool", this::search)
            .inputType(Search.class)
            .build();

    NarrowingAdvisor(ToolCallingManager manager) {
        super(manager, DEFAULT_TOOL_EXECUTION_ELIGIBILITY_CHECKER, DEFAULT_ORDER, true);
    }

    @Override
    protected ChatClientRequest doBeforeCall(ChatClientRequest request, CallAdvisorChain chain) {
        return narrow(request);
    }

    @Override
    protected ChatClientRequest doBeforeStream(ChatClientRequest request, StreamAdvisorChain chain) {
        return narrow(request);
    }

    private List<String> search(Search search) {
        index.stream().filter(name -> name.contains(search.query())).forEach(found::add);
        return found;
    }

    private ChatClientRequest narrow(ChatClientRequest request) {
        ToolCallingChatOptions options =
                (ToolCallingChatOptions) request.prompt().getOptions();
        if (offered.isEmpty()) {
            offered.addAll(options.getToolCallbacks());
            toolCallingManager.resolveToolDefinitions(options).stream()
                    .map(ToolDefinition::name)
                    .forEach(index::add);
        }
        List<ToolCallback> shown = new ArrayList<>(List.of(search));
        offered.stream()
                .filter(tool -> found.contains(tool.getToolDefinition().name()))
                .forEach(shown::add);
        return request.mutate()
                .prompt(request.prompt()
                        .mutate()
                        .chatOptions(options.mutate().toolCallbacks(shown).build())
                        .build())
                .build();
    }

    record Search(String query) {}
}
