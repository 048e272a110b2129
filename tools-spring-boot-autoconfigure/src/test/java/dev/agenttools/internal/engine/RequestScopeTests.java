package dev.agenttools.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolRegistry;
import dev.agenttools.mcp.McpApps;
import dev.agenttools.springai.Script;
import dev.agenttools.springai.SpringAiTools;
import dev.agenttools.support.Fixtures;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.event.EventListener;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;
import org.springframework.web.context.annotation.RequestScope;
import org.springframework.web.context.support.ServletRequestHandledEvent;
import reactor.core.publisher.Mono;

class RequestScopeTests {

    private static final CountDownLatch CONTROLLER_HAS_RETURNED = new CountDownLatch(1);
    private static final Semaphore DESTROYED = new Semaphore(0);

    @Test
    void requestScopedBeanLivesThroughStreamedChatAsThroughBlockingOne() {
        McpApps.server(Basket.class, Tools.class, Chat.class).run(context -> {
            RestClient client = RestClient.create(McpApps.url(context));
            for (String path : List.of("/stream", "/call")) {
                assertThat(client.get().uri(path + "?item=tea").retrieve().body(String.class))
                        .isEqualTo("[\"1 tea\", \"2 tea\"]");
                assertThat(DESTROYED.tryAcquire(20, TimeUnit.SECONDS)).isTrue();
            }
        });
    }

    @RequestScope
    static class Basket implements DisposableBean {
        @Autowired
        HttpServletRequest request;

        private int count;

        String add() {
            return ++count + " " + request.getParameter("item");
        }

        @Override
        public void destroy() {
            DESTROYED.release();
        }
    }

    static class Tools {
        @Autowired
        Basket basket;

        @AgentTool
        public String add() throws InterruptedException {
            Fixtures.await(CONTROLLER_HAS_RETURNED);
            return basket.add();
        }
    }

    @RestController
    static class Chat {
        @Autowired
        ToolRegistry tools;

        @EventListener(ServletRequestHandledEvent.class)
        void handled() {
            CONTROLLER_HAS_RETURNED.countDown();
        }

        @GetMapping("/call")
        String call() {
            Script model = model();
            request(model).call().content();
            return model.responses().toString();
        }

        @GetMapping("/stream")
        Mono<String> stream() {
            Script model = model();
            return request(model).stream()
                    .content()
                    .then(Mono.fromSupplier(() -> model.responses().toString()));
        }

        private static Script model() {
            return new Script(Script.calls("add", "{}"), Script.calls("add", "{}"));
        }

        private ChatClient.ChatClientRequestSpec request(Script model) {
            return ChatClient.create(model)
                    .prompt("Go")
                    .advisors(SpringAiTools.advisors())
                    .tools(SpringAiTools.callbacks(tools));
        }
    }
}
