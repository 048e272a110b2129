package dev.agenttools.autoconfigure;

import dev.agenttools.ConfirmationHandler;
import dev.agenttools.ToolConfig;
import dev.agenttools.ToolInterceptor;
import dev.agenttools.internal.approval.ApprovalStore;
import dev.agenttools.internal.approval.Approvals;
import dev.agenttools.internal.approval.ConfirmationGuards;
import dev.agenttools.internal.approval.LocalApprovalStore;
import dev.agenttools.internal.cache.ResultCache;
import dev.agenttools.internal.engine.FailureLog;
import dev.agenttools.internal.engine.GuardSupport;
import dev.agenttools.internal.engine.Workers;
import dev.agenttools.internal.interceptor.InterceptorGuard;
import dev.agenttools.internal.ratelimit.LocalRateLimitStore;
import dev.agenttools.internal.ratelimit.RateLimitGuard;
import dev.agenttools.internal.ratelimit.RateLimitStore;
import dev.agenttools.internal.redaction.Redactor;
import dev.agenttools.internal.registry.Guards;
import dev.agenttools.internal.support.Names;
import dev.agenttools.internal.transaction.JoinedTransactionGuard;
import dev.agenttools.internal.transaction.LateCommitRefuser;
import java.time.Clock;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.util.function.SingletonSupplier;

/** Wires what the guards of all tools share. */
@Configuration(proxyBeanMethods = false)
final class GuardsConfiguration {

    @Bean
    GuardSupport agentToolsGuardSupport(
            Workers workers, ObjectProvider<Clock> clocks, Redactor redactor, FailureLog log) {
        return new GuardSupport(
                workers, SingletonSupplier.of(() -> clocks.getIfUnique(Clock::systemUTC))::obtain, redactor, log::warn);
    }

    @Bean
    Approvals toolApprovals(ObjectProvider<ApprovalStore> store, ToolConfig config, GuardSupport support) {
        return new Approvals(once(store), config.approvals(), support);
    }

    @Bean
    ResultCache toolCache(ToolConfig config, GuardSupport support) {
        return new ResultCache(config.cache().maxSize().toBytes(), support.clock(), Names::fold);
    }

    /** The application's own beans are fetched at the first call, because they may need the registry. */
    @Bean
    Guards agentToolsGuards(
            ToolConfig config,
            GuardSupport support,
            Approvals approvals,
            ResultCache results,
            ListableBeanFactory beans,
            ObjectProvider<ConfirmationHandler> handler,
            ObjectProvider<RateLimitStore> rateLimits,
            ObjectProvider<JoinedTransactionGuard> joinedTransaction) {
        RateLimitGuard.checkAll(config);
        return new Guards(
                support,
                SingletonSupplier.of(() -> interceptors(beans))::obtain,
                new ConfirmationGuards(
                        handler::getIfAvailable, config.approvals().ttl(), approvals, support),
                results,
                once(rateLimits),
                joinedTransaction.getIfAvailable());
    }

    /** Two handlers, of which neither is primary, stop start-up and not the first call. */
    @Bean
    SmartInitializingSingleton agentToolsConfirmationHandlerCheck(ObjectProvider<ConfirmationHandler> handler) {
        return handler::getIfAvailable;
    }

    private static <T> Supplier<T> once(ObjectProvider<T> bean) {
        return SingletonSupplier.<T>of(bean::getObject)::obtain;
    }

    private static List<InterceptorGuard> interceptors(ListableBeanFactory beans) {
        IdentityHashMap<ToolInterceptor, String> names = new IdentityHashMap<>();
        beans.getBeansOfType(ToolInterceptor.class).forEach((name, bean) -> names.put(bean, name));
        return beans.getBeanProvider(ToolInterceptor.class)
                .orderedStream()
                .map(bean -> new InterceptorGuard(
                        names.getOrDefault(bean, bean.getClass().getName()), bean))
                .toList();
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(OnStore.Local.class)
    static final class LocalStoresConfiguration {

        @Bean
        @ConditionalOnMissingBean
        ApprovalStore agentToolsLocalApprovalStore() {
            return new LocalApprovalStore();
        }

        @Bean
        @ConditionalOnMissingBean
        RateLimitStore agentToolsLocalRateLimitStore(GuardSupport support) {
            return new LocalRateLimitStore(support.clock());
        }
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
