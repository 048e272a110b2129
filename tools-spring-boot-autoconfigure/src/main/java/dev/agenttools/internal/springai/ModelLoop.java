package dev.agenttools.internal.springai;

import dev.agenttools.ToolExecutionContext;
import dev.agenttools.Toolbox;
import dev.agenttools.springai.ToolLoop.Result;
import dev.agenttools.springai.ToolLoopEvent;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import reactor.core.publisher.Flux;

/** Runs the loop on a {@link ChatModel}, as {@link LoopAdvisor} does on a client's advisors. */
public record ModelLoop(LoopSettings settings, ChatModel model, ChatOptions.@Nullable Builder<?> options) {

    public Result run(List<Message> messages, Toolbox toolbox, ToolExecutionContext context) {
        return LoopRun.start(settings, messages, toolsOf(toolbox, context), context)
                .toEnd(this::ask);
    }

    public Optional<Result> resume(Toolbox toolbox, ToolExecutionContext context) {
        return Optional.ofNullable(LoopRun.resume(settings, toolsOf(toolbox, context), context))
                .map(run -> run.toEnd(this::ask));
    }

    public Flux<ToolLoopEvent> stream(List<Message> messages, Toolbox toolbox, ToolExecutionContext context) {
        return events(
                context, (observed, caller) -> LoopRun.start(observed, messages, toolsOf(toolbox, caller), caller));
    }

    public Flux<ToolLoopEvent> resumeStream(Toolbox toolbox, ToolExecutionContext context) {
        return events(context, (observed, caller) -> LoopRun.resume(observed, toolsOf(toolbox, caller), caller));
    }

    private Flux<ToolLoopEvent> events(ToolExecutionContext context, LoopStream.Opener opener) {
        return LoopStream.of(settings, context, opener, prompt -> model.stream(ResponseMedia.attach(prompt)))
                .mapNotNull(LoopEvents::in);
    }

    private ChatResponse ask(Prompt prompt) {
        return model.call(ResponseMedia.attach(prompt));
    }

    private RunTools toolsOf(Toolbox toolbox, ToolExecutionContext context) {
        return new RunTools(name -> toolbox, () -> optionsWith(new BoundToolbox(toolbox, context)));
    }

    private ToolCallingChatOptions optionsWith(BoundToolbox bound) {
        // A model client accepts only its own type of options.
        ChatOptions.Builder<?> own = model.getOptions().mutate();
        ToolCallingChatOptions.Builder<?> builder = own instanceof ToolCallingChatOptions.Builder<?> withTools
                ? withTools
                : ToolCallingChatOptions.builder().combineWith(own);
        if (options != null) {
            builder.combineWith(options);
        }
        return builder.toolCallbacks(bound.callbacks()).build();
    }
}
