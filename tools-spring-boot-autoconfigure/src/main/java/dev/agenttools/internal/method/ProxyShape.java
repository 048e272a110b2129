package dev.agenttools.internal.method;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.springframework.aop.Advisor;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.aop.support.AopUtils;
import org.springframework.util.ReflectionUtils;

/**
 * What lies between the registry and the guards in one bean's proxy.
 *
 * @param type the class of the bean as it is handed out
 * @param invocable the tool's method as that class has it
 * @param guarded whether the proxy has our advice; a mock or a hand-registered singleton has not
 * @param hasAdviceAhead whether other advice runs around ours
 */
record ProxyShape(Class<?> type, Method invocable, boolean guarded, boolean hasAdviceAhead) {

    static ProxyShape of(Object bean, Method method) {
        Method invocable = invocable(bean, method);
        boolean ahead = false;
        for (Object layer = bean; layer instanceof Advised proxy; layer = AopProxyUtils.getSingletonTarget(layer)) {
            for (Advisor advisor : proxy.getAdvisors()) {
                if (advisor instanceof ToolAdvisor) {
                    return new ProxyShape(
                            bean.getClass(),
                            invocable,
                            true,
                            ahead || !proxy.getTargetSource().isStatic());
                }
                ahead |= appliesTo(advisor, invocable, AopUtils.getTargetClass(proxy));
            }
        }
        return new ProxyShape(bean.getClass(), invocable, false, false);
    }

    private static boolean appliesTo(Advisor advisor, Method method, Class<?> target) {
        if (advisor.getAdvice() instanceof ExposeInvocationInterceptor) {
            return false;
        }
        return !(advisor instanceof PointcutAdvisor pointed)
                || pointed.getPointcut().getMethodMatcher().matches(method, target);
    }

    private static Method invocable(Object bean, Method method) {
        if (method.getDeclaringClass().isInstance(bean)) {
            ReflectionUtils.makeAccessible(method);
            return method;
        }
        if (Proxy.isProxyClass(bean.getClass())) {
            Class<?> target = AopProxyUtils.ultimateTargetClass(bean);
            for (Class<?> face : bean.getClass().getInterfaces()) {
                for (Method candidate : face.getMethods()) {
                    if (AopUtils.getMostSpecificMethod(candidate, target).equals(method)) {
                        ReflectionUtils.makeAccessible(candidate);
                        return candidate;
                    }
                }
            }
        }
        throw ProxyRules.unreachable(
                method,
                "on none of the interfaces by which its bean is proxied",
                "Declare the method on an interface, or set spring.aop.proxy-target-class to true.");
    }
}
