package dev.agenttools.autoconfigure;

import dev.agenttools.ToolConfig;
import dev.agenttools.internal.binding.ArgumentBinders;
import dev.agenttools.internal.schema.ArgumentConvention;
import dev.agenttools.internal.schema.ResolvedParameterCheck;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;
import tools.jackson.databind.json.JsonMapper;

/** Wires binding. The bean can be needed very early, so it fetches the application's beans only on first use. */
@Configuration(proxyBeanMethods = false)
@Role(BeanDefinition.ROLE_INFRASTRUCTURE)
class ArgumentsConfiguration {

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    ArgumentBinders agentToolArgumentBinders(
            ToolConfig config,
            ObjectProvider<JsonMapper> mapper,
            ObjectProvider<ArgumentConvention> conventions,
            ConfigurableListableBeanFactory beans) {
        return new ArgumentBinders(
                config.arguments(),
                mapper::getIfUnique,
                beans,
                () -> conventions.orderedStream().toList());
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    @ConditionalOnClass(name = "org.springframework.web.bind.annotation.RequestMapping")
    static ResolvedParameterCheck agentToolsResolvedParameterCheck(ConfigurableListableBeanFactory beans) {
        return new ResolvedParameterCheck(beans);
    }
}
