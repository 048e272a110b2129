package dev.agenttools.internal.failure;

import static dev.agenttools.ToolErrorCode.EXECUTION_ERROR;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolException;
import dev.agenttools.autoconfigure.AgentToolsAutoConfiguration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.webmvc.autoconfigure.WebMvcAutoConfiguration;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.test.web.servlet.assertj.MockMvcTester;
import org.springframework.web.ErrorResponseException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.mvc.method.annotation.ResponseEntityExceptionHandler;

class EndpointTests {

    private final WebApplicationContextRunner runner = new WebApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(AgentToolsAutoConfiguration.class, WebMvcAutoConfiguration.class))
            .withUserConfiguration(Orders.class, Endpoints.class, Handlers.class);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void endpointAnswersAsItDoesWithoutTools(boolean catchAll) {
        (catchAll ? runner.withUserConfiguration(CatchAll.class) : runner).run(context -> {
            MockMvcTester mvc = MockMvcTester.from(context);
            for (String how : List.of("ok", "entity", "status", "problem", "annotated", "handled", "caused", "local")) {
                String plain = answer(mvc, "/plain", how);
                assertThat(List.of("/tool", "/callsTool", "/toolCallsTool"))
                        .allSatisfy(path -> assertThat(answer(mvc, path, how))
                                .as(path + " " + how)
                                .isEqualTo(plain));
            }
            assertThat(answer(mvc, "/tool", "handled")).startsWith("402");
            assertThat(answer(mvc, "/tool", "entity")).isEqualTo("404 db7 none");
        });
    }

    @Test
    void catchAllHandlerSeesAControllersOwnExceptionAndAServicesInSafeWords() {
        runner.withUserConfiguration(CatchAll.class).run(context -> {
            assertThat(answer(MockMvcTester.from(context), "/tool", "bug")).endsWith("UnsupportedOperationException");
            assertThatExceptionOfType(ToolException.class)
                    .isThrownBy(() -> context.getBean(Orders.class).order("bug"));
        });
    }

    @Test
    void modelIsToldTheClassOfAStatusException() {
        runner.run(context -> {
            for (String how : List.of("status", "problem", "annotated")) {
                assertThat(failure(tools(context).call("tool", "{\"how\":\"" + how + "\"}"), EXECUTION_ERROR))
                        .contains("not found")
                        .doesNotContain("hidden");
            }
        });
    }

    private static String answer(MockMvcTester mvc, String path, String how) throws Exception {
        MockHttpServletResponse response =
                mvc.get().uri(path).param("how", how).exchange().getResponse();
        return response.getStatus() + " " + response.getHeader("X-Node") + " "
                + response.getContentAsString().replace(path, "");
    }

    private static ResponseEntity<String> act(String how) {
        return switch (how) {
            case "ok" -> ResponseEntity.ok().header("X-Node", "db7").body("order");
            case "entity" -> ResponseEntity.status(404).header("X-Node", "db7").body("none");
            case "status" -> throw new ResponseStatusException(HttpStatus.NOT_FOUND, "hidden");
            case "problem" -> throw new ErrorResponseException(HttpStatus.NOT_FOUND);
            case "annotated" -> throw new Gone();
            case "handled" -> throw new Unpaid();
            case "caused" -> throw new IllegalArgumentException(new Unpaid());
            case "local" -> throw new ArithmeticException();
            default -> throw new UnsupportedOperationException();
        };
    }

    @ResponseStatus(HttpStatus.GONE)
    @SuppressWarnings("serial")
    static class Gone extends RuntimeException {}

    @SuppressWarnings("serial")
    static class Unpaid extends RuntimeException {}

    static class Orders {

        @AgentTool(description = "d")
        public ResponseEntity<String> order(String how) {
            return act(how);
        }
    }

    @RestController
    static class Endpoints {
        private final Orders orders;

        Endpoints(Orders orders) {
            this.orders = orders;
        }

        @GetMapping("/plain")
        public ResponseEntity<String> plain(String how) {
            return act(how);
        }

        @GetMapping("/tool")
        @AgentTool(description = "d")
        public ResponseEntity<String> tool(String how) {
            return act(how);
        }

        @GetMapping("/callsTool")
        public ResponseEntity<String> callsTool(String how) {
            return orders.order(how);
        }

        @GetMapping("/toolCallsTool")
        @AgentTool(description = "d")
        public ResponseEntity<String> toolCallsTool(String how) {
            return orders.order(how);
        }

        @ExceptionHandler
        public ResponseEntity<String> local(ArithmeticException ex) {
            return ResponseEntity.status(422).body("local");
        }
    }

    @RestControllerAdvice
    static class Handlers {

        @ExceptionHandler
        ResponseEntity<String> unpaid(Unpaid ex) {
            return ResponseEntity.status(402).body("unpaid");
        }
    }

    @RestControllerAdvice
    static class CatchAll extends ResponseEntityExceptionHandler {

        @ExceptionHandler
        ResponseEntity<String> any(Exception ex) {
            return ResponseEntity.status(500).body(ex.getClass().getSimpleName());
        }
    }
}
