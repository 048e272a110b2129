package dev.agenttools.internal.transaction;

import static dev.agenttools.ToolErrorCode.TIMEOUT_ERROR;
import static dev.agenttools.support.Fixtures.awaitIgnoringInterrupts;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.hang;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class TransactionTests {

    private final ApplicationContextRunner runner = runner(Ledger.class)
            .withConfiguration(AutoConfigurations.of(
                    DataSourceAutoConfiguration.class,
                    DataSourceTransactionManagerAutoConfiguration.class,
                    JdbcTemplateAutoConfiguration.class,
                    TransactionAutoConfiguration.class));

    @Test
    void attemptThatHasTimedOutCannotCommit() {
        runner.run(context -> {
            Ledger ledger = context.getBean(Ledger.class);
            failure(tools(context).call("late", ""), TIMEOUT_ERROR);
            assertThat(ledger.letLateFinish()).isEqualTo(TransactionSynchronization.STATUS_ROLLED_BACK);
            assertThat(ledger.entries()).isEmpty();
        });
    }

    @Test
    void writesThatAreHeldBackUntilTheCommitCannotOutlastTheTimeoutEither() {
        runner.run(context -> {
            Ledger ledger = context.getBean(Ledger.class);
            failure(tools(context).call("writesBehind", ""), TIMEOUT_ERROR);
            assertThat(ledger.letLateFinish()).isEqualTo(TransactionSynchronization.STATUS_ROLLED_BACK);
            assertThat(ledger.entries()).isEmpty();
        });
    }

    @Test
    void eachAttemptHasItsOwnTransaction() {
        runner.run(context -> {
            assertThat(tools(context).call("flaky", "").attempts()).isEqualTo(3);
            assertThat(context.getBean(Ledger.class).entries()).containsExactly("attempt 3");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"hard", "interrupt"})
    void registryCallStandsWhenItsCallerRollsBack(String mode) {
        runner.withPropertyValues("agent.tools.timeout-mode=" + mode).run(context -> {
            context.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
                content(tools(context).call("add", "{\"entry\":\"kept\"}"));
                status.setRollbackOnly();
            });
            assertThat(context.getBean(Ledger.class).entries()).containsExactly("kept");
        });
    }

    @Test
    void directCallJoinsItsCallersTransactionOnTheSameThreadWithOneAttempt() {
        runner.run(context -> {
            Ledger ledger = context.getBean(Ledger.class);
            context.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
                assertThat(ledger.add("lost")).isEqualTo(Thread.currentThread().getName());
                assertThatExceptionOfType(ToolException.class)
                        .isThrownBy(ledger::flaky)
                        .havingCause()
                        .withMessage("attempt 1");
                status.setRollbackOnly();
            });
            assertThat(ledger.entries()).isEmpty();
        });
    }

    @Test
    void timeoutOfAJoinedCallMarksTheTransactionRollbackOnly() {
        runner.run(context -> {
            Ledger ledger = context.getBean(Ledger.class);
            assertThatExceptionOfType(UnexpectedRollbackException.class)
                    .isThrownBy(() -> context.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
                        assertThatExceptionOfType(ToolException.class).isThrownBy(ledger::halfDone);
                        assertThat(status.isRollbackOnly()).isTrue();
                    }));
            assertThat(ledger.entries()).isEmpty();
        });
    }

    static class Ledger {
        private final JdbcTemplate jdbc;
        private final AtomicInteger attempts = new AtomicInteger();
        private final CountDownLatch release = new CountDownLatch(1);
        private final CompletableFuture<Integer> completion = new CompletableFuture<>();

        Ledger(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
            jdbc.execute("create table ledger(entry varchar(20))");
        }

        List<String> entries() {
            return jdbc.queryForList("select entry from ledger", String.class);
        }

        int letLateFinish() throws Exception {
            release.countDown();
            return completion.get(20, TimeUnit.SECONDS);
        }

        @Transactional
        @AgentTool(description = "d")
        public String add(String entry) {
            jdbc.update("insert into ledger values (?)", entry);
            return Thread.currentThread().getName();
        }

        @Transactional
        @AgentTool(description = "d", timeout = "500ms")
        public void late() {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCompletion(int status) {
                    completion.complete(status);
                }
            });
            add("late");
            awaitIgnoringInterrupts(release);
        }

        /** As JPA does, whose flush may wait for a lock. */
        @Transactional
        @AgentTool(description = "d", timeout = "500ms")
        public void writesBehind() {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void flush() {
                    awaitIgnoringInterrupts(release);
                    add("late");
                }

                @Override
                public void afterCompletion(int status) {
                    completion.complete(status);
                }
            });
        }

        @Transactional(propagation = Propagation.NOT_SUPPORTED)
        @AgentTool(description = "d")
        public Stream<String> outsideAnyTransaction() {
            return entries().stream();
        }

        @Transactional
        @AgentTool(description = "d", idempotent = true)
        public void flaky() {
            String attempt = "attempt " + attempts.incrementAndGet();
            add(attempt);
            if (attempts.get() < 3) {
                throw new IllegalStateException(attempt);
            }
        }

        @AgentTool(description = "d", timeout = "300ms")
        public String halfDone() throws InterruptedException {
            add("half");
            return hang();
        }
    }
}
