package dev.agenttools.internal.engine;

import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.ToolInterceptor;
import dev.agenttools.ToolResult;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.web.client.RestClient;
import tools.jackson.databind.json.JsonMapper;

/** What a failure says has happened, with a real database and a real HTTP client. */
class EffectTests {

    private final ApplicationContextRunner runner = runner(Till.class)
            .withConfiguration(AutoConfigurations.of(
                    DataSourceAutoConfiguration.class,
                    DataSourceTransactionManagerAutoConfiguration.class,
                    JdbcTemplateAutoConfiguration.class,
                    TransactionAutoConfiguration.class));

    @ParameterizedTest
    @CsvSource({
        "refuses, none, 0",
        "cannotConnect, none, 0",
        "commitsAndThrowsChecked, unknown, 1",
        "commitsAndRefuses, unknown, 1",
        "failsToCommit, unknown, 0",
        "saysItDoesNotKnow, unknown, 0",
        "refusesAtLengthAfterATimeout, unknown, 0",
        "returnsWhatCannotBeWritten, done, 1"
    })
    void failureTellsOfItsEffect(String tool, String effect, int rows) {
        runner.run(context -> {
            assertEffect(tools(context).call(tool, ""), effect);
            assertThat(context.getBean(JdbcTemplate.class).queryForList("select * from till"))
                    .hasSize(rows);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void readTimeoutOfAnHttpClientLeavesTheEffectUnknownEvenInTheToolsOwnWords(boolean reworded) throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String arguments = "{\"port\":" + silent.getLocalPort() + ",\"reworded\":" + reworded + "}";
            runner.run(context -> assertEffect(tools(context).call("pays", arguments), "unknown"));
        }
    }

    @Test
    void interceptorThatRefusesAfterwardsDoesNotHideThatTheToolRan() {
        runner.withBean(ToolInterceptor.class, () -> invocation -> {
                    invocation.proceed();
                    throw new ToolException("The result is not for you.");
                })
                .run(context -> assertEffect(tools(context).call("returnsWhatCannotBeWritten", ""), "done"));
    }

    private static void assertEffect(ToolResult result, String effect) {
        assertThat(result.error().orElseThrow().message().contains("It may still have taken effect"))
                .isEqualTo(!effect.equals("none"));
        assertThat(JsonMapper.shared().readTree(result.content()).path("effect").asString("none"))
                .isEqualTo(effect);
    }

    static class Till {

        private final JdbcTemplate jdbc;

        Till(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
            jdbc.execute("create table till(amount int)");
        }

        @AgentTool(description = "d")
        public void pays(int port, boolean reworded) {
            SimpleClientHttpRequestFactory requests = new SimpleClientHttpRequestFactory();
            requests.setReadTimeout(50);
            try {
                RestClient.builder()
                        .requestFactory(requests)
                        .build()
                        .post()
                        .uri("http://127.0.0.1:" + port)
                        .retrieve()
                        .toBodilessEntity();
            } catch (RuntimeException ex) {
                throw reworded ? new ToolException("The bank is slow.", ex) : ex;
            }
        }

        @Transactional
        @AgentTool(description = "d")
        public void refuses() {
            jdbc.update("insert into till values (1)");
            throw new ToolException("The till is closed.");
        }

        @AgentTool(description = "d")
        public void cannotConnect() {
            throw new ToolException("The bank is down.", new ConnectException());
        }

        @Transactional
        @AgentTool(description = "d")
        public void commitsAndThrowsChecked() throws IOException {
            jdbc.update("insert into till values (1)");
            throw new IOException();
        }

        @Transactional(noRollbackFor = ToolException.class)
        @AgentTool(description = "d")
        public void commitsAndRefuses() {
            refuses();
        }

        @Transactional
        @AgentTool(description = "d")
        public void failsToCommit() {
            jdbc.update("insert into till values (1)");
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void beforeCommit(boolean readOnly) {
                    throw new OptimisticLockingFailureException("Changed meanwhile");
                }
            });
        }

        @AgentTool(description = "d")
        public void saysItDoesNotKnow() {
            throw new ToolException(
                    new ToolError(ToolErrorCode.UNAVAILABLE, "The line went dead.").with("effect", "unknown"));
        }

        @AgentTool(description = "d")
        public void refusesAtLengthAfterATimeout() {
            throw new ToolException("word ".repeat(100_000), new TimeoutException());
        }

        @AgentTool(description = "d")
        public Object returnsWhatCannotBeWritten() {
            jdbc.update("insert into till values (1)");
            return new Object();
        }
    }
}
