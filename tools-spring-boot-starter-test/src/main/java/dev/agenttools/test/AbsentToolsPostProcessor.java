package dev.agenttools.test;

import dev.agenttools.ToolConfig;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** Marks every configured tool and toolset as optional, since a slice has only some of the application's. */
final class AbsentToolsPostProcessor implements BeanFactoryPostProcessor {

    private static final List<ConfigurationPropertyName> MAPS = List.of(
            ConfigurationPropertyName.of(ToolConfig.PREFIX + ".overrides"),
            ConfigurationPropertyName.of(ToolConfig.PREFIX + ".toolsets"));

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        ConfigurableEnvironment environment = beans.getBean(ConfigurableEnvironment.class);
        Map<String, Object> optional = new HashMap<>();
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (source instanceof IterableConfigurationPropertySource names) {
                for (ConfigurationPropertyName map : MAPS) {
                    names.filter(map::isAncestorOf).forEach(name -> optional.put(optionalKey(map, name), true));
                }
            }
        }
        environment.getPropertySources().addLast(new MapPropertySource("agentToolTest", optional));
    }

    private static String optionalKey(ConfigurationPropertyName map, ConfigurationPropertyName setting) {
        int position = map.getNumberOfElements();
        String key = setting.getElement(position, Form.ORIGINAL);
        boolean inBrackets = setting.chop(position + 1).isLastElementIndexed();
        return map + (inBrackets ? "[" + key + "]" : "." + key) + ".optional";
    }
}
