package dev.agenttools.internal.sql;

import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.Arrays;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.AbstractAdvisingBeanPostProcessor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.NameMatchMethodPointcutAdvisor;
import org.springframework.util.ReflectionUtils;

/**
 * Lets {@link Statements} see what is run on the application's data sources. A driver ignores interrupts, so a
 * timed-out attempt would otherwise keep its connection for as long as its statement takes.
 */
@SuppressWarnings("serial")
public final class DataSourcePostProcessor extends AbstractAdvisingBeanPostProcessor {

    public DataSourcePostProcessor() {
        // Applications inject their pools by class.
        setProxyTargetClass(true);
        NameMatchMethodPointcutAdvisor connections =
                new NameMatchMethodPointcutAdvisor((MethodInterceptor) invocation -> {
                    Object result = invocation.proceed();
                    return result instanceof Connection connection ? WatchedConnection.of(connection) : result;
                });
        connections.setMappedName("getConnection");
        connections.setClassFilter(DataSource.class::isAssignableFrom);
        advisor = connections;
    }

    /** The data source behind our proxy, or the argument if it is none. */
    public static DataSource unwrap(DataSource dataSource) {
        return dataSource instanceof Advised proxy
                        && proxy.getAdvisorCount() == 1
                        && proxy.getAdvisors()[0] instanceof NameMatchMethodPointcutAdvisor
                        && AopProxyUtils.getSingletonTarget(proxy) instanceof DataSource target
                ? target
                : dataSource;
    }

    @Override
    protected boolean isEligible(Class<?> type) {
        return DataSource.class.isAssignableFrom(type) && (Proxy.isProxyClass(type) || canBeSubclassed(type));
    }

    /** A final method would run on the proxy's own, empty fields. */
    private static boolean canBeSubclassed(Class<?> type) {
        return !Modifier.isFinal(type.getModifiers())
                && !type.isSealed()
                && Arrays.stream(type.getMethods())
                        .noneMatch(method -> Modifier.isFinal(method.getModifiers())
                                && !Modifier.isStatic(method.getModifiers())
                                && !ReflectionUtils.isObjectMethod(method));
    }
}
