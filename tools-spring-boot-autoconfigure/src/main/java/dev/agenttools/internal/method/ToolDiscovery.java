package dev.agenttools.internal.method;

import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolRegistry;
import dev.agenttools.internal.engine.Tool;
import dev.agenttools.internal.registry.ToolCatalog;
import dev.agenttools.internal.registry.ToolFactory;
import dev.agenttools.internal.settings.SettingsResolver;
import java.lang.reflect.Proxy;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.beans.factory.BeanCurrentlyInCreationException;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Fills the catalog with the application's tool methods and {@link ToolDefinition} beans. It works from bean types, so
 * it creates no lazy or scoped bean, and a tool's bean may inject the registry.
 */
public final class ToolDiscovery implements SmartInitializingSingleton {

    private static final Log logger = LogFactory.getLog(ToolRegistry.class);

    private final ConfigurableListableBeanFactory beans;
    private final ToolMethodScanner scanner;
    private final MethodTools methods;
    private final ToolFactory factory;
    private final ToolCatalog catalog;
    private final SettingsResolver settings;
    private final Set<Found> found = ConcurrentHashMap.newKeySet();
    private volatile boolean started;

    public ToolDiscovery(
            ConfigurableListableBeanFactory beans,
            ToolMethodScanner scanner,
            MethodTools methods,
            ToolFactory factory,
            ToolCatalog catalog,
            SettingsResolver settings) {
        this.beans = beans;
        this.scanner = scanner;
        this.methods = methods;
        this.factory = factory;
        this.catalog = catalog;
        this.settings = settings;
        // A bean may list or call tools while it is being created.
        catalog.beforeLookup(() -> discover(false));
    }

    @Override
    public void afterSingletonsInstantiated() {
        catalog.beforeLookup(() -> {});
        discover(true);
        started = true;
        settings.checkEachIsUsed(catalog.all().stream().map(Tool::definition).toList());
    }

    private void discover(boolean complete) {
        for (String name : beans.getBeanNamesForType(Object.class, true, complete)) {
            // A scoped proxy only forwards to its target bean, which has the advice.
            if (!beans.containsBeanDefinition(ScopedProxyUtils.getTargetBeanName(name))) {
                addMethods(name, complete);
            }
        }
        for (String name : beans.getBeanNamesForType(ToolDefinition.class, true, complete)) {
            ToolDefinition definition = complete ? beans.getBean(name, ToolDefinition.class) : definitionIfReady(name);
            if (definition != null && found.add(new Found(name, definition.name()))) {
                catalog.add(factory.create(definition, "bean '" + name + "'"));
            }
        }
    }

    private void addMethods(String name, boolean complete) {
        Class<?> type = AutoProxyUtils.determineTargetClass(beans, name);
        if (type != null && Proxy.isProxyClass(type) && scanner.scan(type).isEmpty()) {
            Object singleton = singleton(name);
            type = singleton == null ? type : AopProxyUtils.ultimateTargetClass(singleton);
        }
        if (type == null) {
            return;
        }
        for (ToolMethod declared : scanner.scan(type).values()) {
            AdvisedMethod tool = methods.advisedMethod(declared);
            if (found.add(new Found(name, tool))) {
                BeanInvoker invoker = new BeanInvoker(tool, beans, name, factory.runner(), () -> started);
                catalog.add(tool.tool().invokedBy(invoker));
                Object singleton = complete ? singleton(name) : null;
                if (singleton != null && !invoker.shapeOf(singleton).guarded()) {
                    logger.warn("Bean '" + name + "' was created without Spring's proxies, so tool '"
                            + tool.tool().name()
                            + "' is guarded only when it is called through a toolbox.");
                }
            }
        }
    }

    /** The bean, if it exists already. */
    private @Nullable Object singleton(String name) {
        boolean exists = beans.containsSingleton(name) && !beans.isCurrentlyInCreation(name);
        return exists && !beans.isFactoryBean(name) ? beans.getBean(name) : null;
    }

    /** The definition, unless it needs the very bean that is asking for the tools. */
    private @Nullable ToolDefinition definitionIfReady(String name) {
        try {
            return beans.isCurrentlyInCreation(name) ? null : beans.getBean(name, ToolDefinition.class);
        } catch (BeanCreationException ex) {
            if (ex.contains(BeanCurrentlyInCreationException.class)) {
                return null;
            }
            throw ex;
        }
    }

    private record Found(String bean, Object tool) {}
}
