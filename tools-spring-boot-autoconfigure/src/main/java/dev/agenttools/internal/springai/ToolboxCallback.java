package dev.agenttools.internal.springai;

import dev.agenttools.ToolCall;
import dev.agenttools.springai.SpringAiTools;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.definition.ToolDefinition;
import org.springframework.ai.tool.metadata.ToolMetadata;

/** One tool of a toolbox, as Spring AI calls it. */
final class ToolboxCallback implements ToolCallback {

    private final Offer offer;
    private final ToolDefinition definition;
    private final ToolMetadata metadata;

    ToolboxCallback(Offer offer, dev.agenttools.ToolDefinition tool) {
        this.offer = offer;
        this.definition = ToolDefinition.builder()
                .name(tool.name())
                // Spring AI refuses a tool that has no description.
                .description(tool.description().isBlank() ? tool.name() : tool.description())
                .inputSchema(tool.inputSchema())
                .build();
        this.metadata = ToolMetadata.builder()
                .returnDirect(SpringAiTools.returnsDirect(tool))
                .build();
    }

    Offer offer() {
        return offer;
    }

    @Override
    public ToolDefinition getToolDefinition() {
        return definition;
    }

    @Override
    public ToolMetadata getToolMetadata() {
        return metadata;
    }

    @Override
    public String call(String toolInput) {
        return call(toolInput, null);
    }

    @Override
    public String call(String toolInput, @Nullable ToolContext toolContext) {
        Map<String, Object> entries = toolContext == null ? Map.of() : toolContext.getContext();
        ToolCall call = new ToolCall("", definition.name(), toolInput);
        return JsonText.of(offer.callAll(List.of(call), entries).get(0).content());
    }

    @Override
    public String toString() {
        return "ToolCallback[" + definition.name() + "]";
    }
}
