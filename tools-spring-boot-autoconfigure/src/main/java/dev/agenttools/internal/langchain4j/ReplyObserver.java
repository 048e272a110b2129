package dev.agenttools.internal.langchain4j;

import dev.langchain4j.model.ModelProvider;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.CompleteResponse;
import dev.langchain4j.model.chat.response.CompleteToolCall;
import dev.langchain4j.model.chat.response.StreamingChatResponseHandler;
import dev.langchain4j.model.output.FinishReason;
import dev.langchain4j.model.output.TokenUsage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;

/** Turns a model's reply into {@link ReplyCalls}, whether it is returned, completes a future or is streamed. */
final class ReplyObserver {

    private final Map<String, Boolean> tools;
    private final ModelProvider provider;
    private final @Nullable Integer tokenLimit;

    ReplyObserver(Map<String, Boolean> tools, ModelProvider provider, @Nullable Integer tokenLimit) {
        this.tools = tools;
        this.provider = provider;
        this.tokenLimit = tokenLimit;
    }

    /** Takes what a model's method returned, and gives what to return in its place. */
    @Nullable
    Object observeResult(@Nullable Object result) {
        if (result instanceof ChatResponse response) {
            record(response, new ReplyCalls(tools));
        } else if (result instanceof CompletableFuture<?> future) {
            return observe(future);
        } else if (result instanceof Flow.Publisher<?> events) {
            return (Flow.Publisher<Object>)
                    subscriber -> events.subscribe(new EventObserver(subscriber, new ReplyCalls(tools)));
        }
        return result;
    }

    private void record(ChatResponse response, ReplyCalls calls) {
        FinishReason reason = response.finishReason();
        // These two clients report a paused or failed turn as OTHER. With other clients it may be an ordinary end.
        boolean unfinished = reason == FinishReason.OTHER
                && (provider == ModelProvider.ANTHROPIC || provider == ModelProvider.GOOGLE_AI_GEMINI);
        if (unfinished) {
            throw new IllegalStateException(
                    "The model's turn was paused, refused or given up, so it is no answer, and none of its calls ran.");
        }
        calls.complete(
                response.aiMessage().toolExecutionRequests(),
                reason == FinishReason.LENGTH
                        || reason == FinishReason.CONTENT_FILTER
                        || usesAllTokens(response.tokenUsage()));
    }

    /** The Gemini and Ollama clients drop the finish reason of a reply with calls. The total includes thoughts. */
    private boolean usesAllTokens(@Nullable TokenUsage usage) {
        return (provider == ModelProvider.GOOGLE_AI_GEMINI || provider == ModelProvider.OLLAMA)
                && tokenLimit != null
                && usage != null
                && usage.totalTokenCount() != null
                && usage.inputTokenCount() != null
                && usage.totalTokenCount() - usage.inputTokenCount() >= tokenLimit;
    }

    private CompletableFuture<?> observe(CompletableFuture<?> future) {
        CompletableFuture<?> observed = future.thenApply(result -> {
            record((ChatResponse) result, new ReplyCalls(tools));
            return result;
        });
        // A cancellation does not travel up to the future that another was derived from.
        observed.whenComplete((result, failure) -> future.cancel(true));
        return observed;
    }

    /** A concurrent service starts a call as soon as it is streamed, so we hold those events until the reply is whole. */
    Object observe(StreamingChatResponseHandler handler) {
        ReplyCalls calls = new ReplyCalls(tools);
        List<CompleteToolCall> held = new ArrayList<>();
        ProxyFactory factory = new ProxyFactory(StreamingChatResponseHandler.class, (MethodInterceptor) event -> {
            Object value = event.getArguments().length == 0 ? null : event.getArguments()[0];
            if (value instanceof CompleteToolCall call) {
                calls.add(call.toolExecutionRequest());
                held.add(call);
                return null;
            }
            if (value instanceof ChatResponse response) {
                try {
                    record(response, calls);
                } catch (IllegalStateException unfinished) {
                    handler.onError(unfinished);
                    return null;
                }
                held.forEach(handler::onCompleteToolCall);
            }
            return event.proceed();
        });
        factory.setTarget(handler);
        return factory.getProxy(StreamingChatResponseHandler.class.getClassLoader());
    }

    /** Passes a model's events on. The calls among them wait in {@link ReplyCalls} without holding a thread. */
    private final class EventObserver implements Flow.Subscriber<Object> {

        private final Flow.Subscriber<? super Object> downstream;
        private final ReplyCalls calls;
        private @Nullable Throwable unfinished;

        EventObserver(Flow.Subscriber<? super Object> downstream, ReplyCalls calls) {
            this.downstream = downstream;
            this.calls = calls;
        }

        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            downstream.onSubscribe(subscription);
        }

        @Override
        public void onNext(Object event) {
            try {
                if (event instanceof CompleteToolCall call) {
                    calls.add(call.toolExecutionRequest());
                } else if (event instanceof CompleteResponse complete) {
                    record(complete.chatResponse(), calls);
                }
            } catch (IllegalStateException ex) {
                unfinished = ex;
                return;
            }
            downstream.onNext(event);
        }

        @Override
        public void onError(Throwable failure) {
            calls.fail(failure);
            downstream.onError(failure);
        }

        @Override
        public void onComplete() {
            if (unfinished != null) {
                onError(unfinished);
            } else {
                downstream.onComplete();
            }
        }
    }
}
