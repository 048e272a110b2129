package dev.agenttools.internal.springai;

import dev.agenttools.internal.support.BeanProxies;
import java.util.function.Predicate;
import org.springframework.ai.model.tool.DefaultToolCallingManager;
import org.springframework.ai.tool.resolution.ToolCallbackResolver;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Puts a {@link BatchingManager} around Spring AI's manager, which keeps its settings. A manager of the application's
 * own making stays as it is, since we cannot know what it does around a call.
 */
public final class ToolCallingManagerPostProcessor implements BeanPostProcessor {

    private final ConfigurableListableBeanFactory beans;
    private final SpringAiConvention convention;
    private final boolean resolvesNames;

    /**
     * Creates the post-processor.
     *
     * @param resolvesNames whether Spring AI looks among the beans for a name that a request did not offer
     */
    public ToolCallingManagerPostProcessor(
            ConfigurableListableBeanFactory beans, SpringAiConvention convention, boolean resolvesNames) {
        this.beans = beans;
        this.convention = convention;
        this.resolvesNames = resolvesNames;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!(bean instanceof DefaultToolCallingManager manager) || !BeanProxies.isDeclaredByInterface(beans, name)) {
            return bean;
        }
        Predicate<String> resolvable = tool -> resolvesNames
                && !tool.isBlank()
                && beans.getBeanProvider(ToolCallbackResolver.class).stream()
                        .anyMatch(resolver -> resolver.resolve(tool) != null);
        return new BatchingManager(manager, new AdoptedBeans(beans, convention.adopts()), resolvable);
    }
}
