package dev.agenttools.test;

import dev.agenttools.ToolConfig;
import dev.agenttools.ToolRegistry;
import dev.agenttools.internal.settings.SettingsResolver;
import dev.agenttools.internal.support.Names;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.PropertySource;
import org.springframework.test.context.support.TestPropertySourceUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Excuses the settings of tools and toolsets that are outside the slice, but not a misspelled name. The name of a
 * builder's or an imported tool cannot be known without starting the application, so only a suspect name has to be
 * declared by a method.
 */
final class AbsentTools {

    private final ToolRegistry slice;
    private final ConfigurableEnvironment environment;
    private final SingletonSupplier<Set<String>> declared;

    AbsentTools(SettingsResolver settings, ToolRegistry slice, ConfigurableEnvironment environment) {
        this.slice = slice;
        this.environment = environment;
        this.declared = SingletonSupplier.of(
                () -> DeclaredNames.in(environment.getRequiredProperty(ApplicationPackage.PROPERTY)));
        settings.expectLater(name -> !isSuspect(name) || declared.obtain().contains(name));
    }

    private boolean isSuspect(String name) {
        return setByTheTest().map(Names::fold).anyMatch(name::equals)
                || slice.tools().stream()
                        .flatMap(tool -> Stream.of(tool.name(), tool.toolset()))
                        .anyMatch(present -> Names.resemble(name, present));
    }

    private Stream<String> setByTheTest() {
        PropertySource<?> inlined =
                environment.getPropertySources().get(TestPropertySourceUtils.INLINED_PROPERTIES_PROPERTY_SOURCE_NAME);
        ConfigurationPropertySource source = inlined == null ? null : ConfigurationPropertySource.from(inlined);
        if (source == null) {
            return Stream.of();
        }
        return Stream.of(".overrides", ".toolsets")
                .map(map ->
                        new Binder(source).bind(ToolConfig.PREFIX + map, Bindable.mapOf(String.class, Object.class)))
                .flatMap(bound -> bound.orElseGet(Map::of).keySet().stream());
    }
}
