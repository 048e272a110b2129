package dev.agenttools.internal.springai;

import dev.agenttools.internal.engine.ThreadContext;
import dev.agenttools.springai.ToolLoop.Result;
import dev.agenttools.springai.ToolLoopEvent;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.api.Advisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisorChain;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisor;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisorChain;
import org.springframework.ai.chat.model.ChatResponse;
import reactor.core.publisher.Flux;

/** Runs the loop for a {@code ChatClient}, with the later advisors as its model. A request without our tools passes. */
public final class LoopAdvisor implements CallAdvisor, StreamAdvisor {

    /** The advisor parameter of a request that resumes. Its value may be the requester's authentication. */
    public static final String RESUME = "dev.agenttools.resume";

    private final LoopSettings settings;

    private LoopAdvisor(LoopSettings settings) {
        this.settings = settings;
    }

    /** A caller of the constructor could not be loaded in an application that has no {@code ChatClient}. */
    public static Advisor create(LoopSettings settings) {
        return new LoopAdvisor(settings);
    }

    @Override
    public ChatClientResponse adviseCall(ChatClientRequest request, CallAdvisorChain chain) {
        if (!ClientRun.concerns(request)) {
            return chain.nextCall(request);
        }
        ClientRun client = new ClientRun(request, new LaterAdvisors(this, chain.getCallAdvisors(), chain));
        return client.asRequester(caller -> call(client, client.open(settings, caller)));
    }

    @Override
    public Flux<ChatClientResponse> adviseStream(ChatClientRequest request, StreamAdvisorChain chain) {
        if (!ClientRun.concerns(request)) {
            return chain.nextStream(request);
        }
        return Flux.deferContextual(reactor -> {
            ClientRun client = new ClientRun(request, new LaterAdvisors(this, chain.getStreamAdvisors(), chain));
            Flux<ChatResponse> chunks = ThreadContext.callIn(
                    reactor,
                    () -> client.asRequester(caller -> LoopStream.of(settings, caller, client::open, client::stream)));
            return chunks.map(chunk -> LoopEvents.in(chunk) instanceof ToolLoopEvent.Finished end
                    ? client.finish(end.result(), chunk)
                    : client.responseOf(chunk));
        });
    }

    @Override
    public String getName() {
        return "Agent Tools Loop Advisor";
    }

    /** A chat memory must come later, or it would take a resume for a new message. */
    @Override
    public int getOrder() {
        return Advisor.DEFAULT_CHAT_MEMORY_PRECEDENCE_ORDER - 1;
    }

    private static ChatClientResponse call(ClientRun client, @Nullable LoopRun run) {
        if (run == null) {
            return client.responseOf(new ChatResponse(List.of()));
        }
        Result result = run.toEnd(client::call);
        return client.finish(result, client.answerOf(result));
    }
}
