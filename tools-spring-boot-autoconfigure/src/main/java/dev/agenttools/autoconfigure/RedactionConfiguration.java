package dev.agenttools.autoconfigure;

import dev.agenttools.RedactionRule;
import dev.agenttools.ToolConfig;
import dev.agenttools.internal.redaction.Redactor;
import java.util.List;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Declares the secret scanner. */
@Configuration(proxyBeanMethods = false)
final class RedactionConfiguration {

    @Bean
    Redactor agentToolsRedactor(ToolConfig config, Environment environment, ListableBeanFactory beans) {
        if (!config.redaction().enabled()) {
            return Redactor.none();
        }
        Redactor.Builder builder = Redactor.builder().secretsOf(environment);
        List<String> patterns = config.redaction().patterns();
        for (int i = 0; i < patterns.size(); i++) {
            builder.add(ToolConfig.PREFIX + ".redaction.patterns[" + i + "]", RedactionRule.matching(patterns.get(i)));
        }
        beans.getBeansOfType(RedactionRule.class).forEach((name, rule) -> builder.add("Bean '" + name + "'", rule));
        return builder.build();
    }
}
