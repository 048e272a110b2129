package dev.agenttools.autoconfigure;

import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolConfig;
import dev.agenttools.internal.settings.SettingText;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;

/**
 * Refuses unknown keys under {@code agent.tools}, and reads the durations, sizes and counts there as people write them. A
 * converter would do the latter for the application's own properties too.
 */
final class ToolConfigBindHandler extends AbstractBindHandler {

    static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of(ToolConfig.PREFIX);

    private boolean bindingToolConfig;

    ToolConfigBindHandler(BindHandler parent) {
        super(parent);
    }

    @Override
    public <T> @Nullable Bindable<T> onStart(ConfigurationPropertyName name, Bindable<T> target, BindContext context) {
        if (target.getType().toClass() == ToolConfig.class) {
            bindingToolConfig = true;
            UnknownKeys.refuse(context.getSources());
        }
        return super.onStart(name, target, context);
    }

    @Override
    public @Nullable Object onSuccess(
            ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
        return isOurs(target) ? read(name, target, context) : super.onSuccess(name, target, context, result);
    }

    @Override
    public @Nullable Object onFailure(
            ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception error) throws Exception {
        return isOurs(target) ? read(name, target, context) : super.onFailure(name, target, context, error);
    }

    private boolean isOurs(Bindable<?> target) {
        return bindingToolConfig && SettingText.hasOwnReader(target.getType().toClass());
    }

    private static Object read(ConfigurationPropertyName name, Bindable<?> target, BindContext context) {
        String text = context.getBinder().bind(name, Bindable.of(String.class)).get();
        try {
            return SettingText.read(name.toString(), target.getType().toClass(), text);
        } catch (IllegalArgumentException ex) {
            throw new InvalidToolException(
                    UnknownKeys.placeOf(name, context.getSources()),
                    "The value cannot be read.",
                    String.valueOf(ex.getMessage()));
        }
    }
}
