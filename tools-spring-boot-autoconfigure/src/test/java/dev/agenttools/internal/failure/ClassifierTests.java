package dev.agenttools.internal.failure;

import static dev.agenttools.ToolErrorCode.EXECUTION_ERROR;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolException;
import dev.agenttools.ToolFailureClassifier;
import dev.agenttools.ToolFailureClassifier.Classification;
import dev.agenttools.ToolFailureClassifier.Kind;
import dev.agenttools.ToolResult;
import jakarta.persistence.EntityNotFoundException;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.PersistenceException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.stream.Stream;
import org.hibernate.LazyInitializationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.annotation.Bean;
import org.springframework.dao.CannotAcquireLockException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.PermissionDeniedDataAccessException;
import org.springframework.dao.RecoverableDataAccessException;
import org.springframework.dao.TransientDataAccessResourceException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.orm.jpa.JpaObjectRetrievalFailureException;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.web.client.ResourceAccessException;

class ClassifierTests {

    static Stream<Arguments> failures() {
        JdbcClient jdbc = JdbcClient.create(
                new DriverManagerDataSource("jdbc:h2:mem:;INIT=create table hidden (id int primary key)"));
        return Stream.of(
                arguments((Runnable) () -> Optional.empty().orElseThrow(), "not_found", 1),
                arguments(
                        (Runnable) () -> jdbc.sql("select id from hidden")
                                .query(int.class)
                                .single(),
                        "not_found",
                        1),
                arguments(
                        (Runnable)
                                () -> jdbc.sql("insert into hidden values 1, 1").update(),
                        "conflict",
                        1),
                arguments(
                        (Runnable)
                                () -> jdbc.sql("insert into hidden values null").update(),
                        "invalid",
                        1),
                arguments(
                        (Runnable) () ->
                                jdbc.sql("select typo from hidden").query().listOfRows(),
                        null,
                        1),
                thrown(new DataIntegrityViolationException("hidden", sql("23505")), "conflict", 1),
                thrown(new UncategorizedSQLException("hidden", null, sql("55P03")), "busy", 3),
                thrown(new BadSqlGrammarException("hidden", "hidden", sql("42501")), "refused", 1),
                thrown(new PersistenceException(sql("23502")), "invalid", 1),
                thrown(new PersistenceException(sql("40P01")), "busy", 3),
                thrown(new PersistenceException(sql("42703")), null, 1),
                thrown(new PersistenceException(sql(null)), null, 3),
                thrown(new OptimisticLockException("hidden"), "busy", 3),
                thrown(new LazyInitializationException("hidden"), null, 1),
                thrown(new EntityNotFoundException("hidden"), "not_found", 1),
                thrown(new JpaObjectRetrievalFailureException(new EntityNotFoundException("hidden")), "not_found", 1),
                thrown(new PermissionDeniedDataAccessException("hidden", null), "refused", 1),
                thrown(new CannotAcquireLockException("hidden"), "busy", 3),
                thrown(new CannotGetJdbcConnectionException("hidden"), "unavailable", 3),
                thrown(new CannotCreateTransactionException("hidden"), "unavailable", 3),
                thrown(new RecoverableDataAccessException("hidden"), "unavailable", 3),
                thrown(new TransientDataAccessResourceException("hidden"), "unavailable", 3),
                thrown(new IllegalStateException("hidden", new NoSuchElementException("Pool exhausted")), null, 3),
                thrown(new ToolException("Mine", new CannotAcquireLockException("hidden")), null, 1));
    }

    @ParameterizedTest
    @MethodSource("failures")
    void onlyTransientFailuresAreRetriedAndNoneIsQuoted(Runnable body, String reason, int attempts) {
        ToolResult result = call(body);
        assertThat(result.error().orElseThrow().details().get("reason")).isEqualTo(reason);
        assertThat(result.attempts()).isEqualTo(attempts);
        assertThat(result.content()).doesNotContainIgnoringCase("hidden");
    }

    @Test
    void applicationsRuleClassifiesItsOwnException() {
        ToolResult result = call(throwing(new IllegalStateException(new QuotaException())), Rules.class);
        assertThat(result.content()).contains("\"reason\":\"busy\"", "\"retry_after_seconds\":60");
        assertThat(result.attempts()).isOne();
    }

    @Test
    void applicationsRuleComesFirstAndOneThatThrowsIsPassedOver() {
        ToolResult result = call(throwing(new ResourceAccessException("hidden")), Faulty.class, Strict.class);
        assertThat(result.content()).contains("\"reason\":\"refused\"");
        assertThat(result.attempts()).isOne();
    }

    private static ToolResult call(Runnable body, Class<?>... rules) {
        ToolResult[] result = new ToolResult[1];
        runner(rules)
                .withBean(Tools.class, body)
                .run(context -> result[0] = tools(context).call("read", ""));
        failure(result[0], EXECUTION_ERROR);
        return result[0];
    }

    private static SQLException sql(String state) {
        return new SQLException("hidden", state);
    }

    private static Arguments thrown(RuntimeException failure, String reason, int attempts) {
        return arguments(throwing(failure), reason, attempts);
    }

    private static Runnable throwing(RuntimeException failure) {
        return () -> {
            throw failure;
        };
    }

    @SuppressWarnings("serial")
    static class QuotaException extends RuntimeException {

        Duration timeToReset() {
            return Duration.ofMinutes(1);
        }
    }

    static class Rules {

        @Bean
        ToolFailureClassifier quotaFailures() {
            return failure ->
                    failure instanceof QuotaException quota ? new Classification(Kind.BUSY, quota.timeToReset()) : null;
        }
    }

    static class Faulty implements ToolFailureClassifier {

        @Override
        public Classification classify(Throwable failure) {
            throw new IllegalStateException("A bug");
        }
    }

    static class Strict implements ToolFailureClassifier {

        @Override
        public Classification classify(Throwable failure) {
            return new Classification(Kind.REFUSED);
        }
    }

    static class Tools {
        private final Runnable body;

        Tools(Runnable body) {
            this.body = body;
        }

        @AgentTool(description = "d", readOnly = true)
        public void read() {
            body.run();
        }
    }
}
