package dev.agenttools.autoconfigure;

import dev.agenttools.internal.langchain4j.ModelPostProcessor;
import dev.langchain4j.service.tool.ToolProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/** Lets the tools see what LangChain4j's models reply. It declares no provider, which every AI service would get. */
@AutoConfiguration(after = AgentToolsAutoConfiguration.class)
@ConditionalOnClass(ToolProvider.class)
public final class LangChain4jToolsAutoConfiguration {

    @Bean
    static ModelPostProcessor agentToolsLangChain4jModelPostProcessor(ConfigurableListableBeanFactory beans) {
        return new ModelPostProcessor(beans);
    }
}
