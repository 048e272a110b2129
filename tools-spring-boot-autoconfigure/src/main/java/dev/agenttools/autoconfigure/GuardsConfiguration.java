package dev.agenttools.autoconfigure;

import dev.agenttools.execution.Guards;
import dev.agenttools.guard.JoinedTransactionGuard;
import dev.agenttools.guard.LateCommitRefuser;
import dev.agenttools.guard.Workers;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.transaction.PlatformTransactionManager;

/** Wires what the guards of all tools share. */
@Configuration(proxyBeanMethods = false)
final class GuardsConfiguration {

    @Bean
    Guards agentToolsGuards(Workers workers, ObjectProvider<JoinedTransactionGuard> joinedTransaction) {
        return new Guards(workers, joinedTransaction.getIfAvailable());
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(PlatformTransactionManager.class)
    static final class TransactionsConfiguration {

        @Bean
        static LateCommitRefuser agentToolsLateCommitRefuser() {
            return new LateCommitRefuser();
        }

        @Bean
        JoinedTransactionGuard agentToolsJoinedTransactionGuard(ObjectProvider<PlatformTransactionManager> managers) {
            return new JoinedTransactionGuard(managers);
        }
    }
}
