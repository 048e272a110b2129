package dev.agenttools.autoconfigure;

import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolConfig;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.util.unit.DataSize;
import org.springframework.util.unit.DataUnit;

/**
 * Refuses unknown keys under {@code agent.tools}, and reads the durations, sizes and counts there as people write them. A
 * converter would do the latter for the application's own properties too.
 */
final class ToolConfigBindHandler extends AbstractBindHandler {

    static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of(ToolConfig.PREFIX);

    private static final Pattern SIZE = Pattern.compile("(\\d{1,15}(?:\\.\\d+)?)\\s*(?:([KMGT])I?)?(?:B|BYTES)?");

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
        Class<?> type = target.getType().toClass();
        return bindingToolConfig
                && (type == Duration.class || type == DataSize.class || type == int.class || type == Integer.class);
    }

    private static Object read(ConfigurationPropertyName name, Bindable<?> target, BindContext context) {
        String text = context.getBinder().bind(name, Bindable.of(String.class)).get();
        try {
            Class<?> type = target.getType().toClass();
            if (type == Duration.class) {
                return ToolConfig.parseDuration(text);
            }
            if (name.toString().endsWith("lines") && text.strip().equalsIgnoreCase("none")) {
                return Integer.MAX_VALUE;
            }
            return type == DataSize.class ? size(text) : wholeNumber(text);
        } catch (IllegalArgumentException ex) {
            throw new InvalidToolException(
                    UnknownKeys.placeOf(name, context.getSources()),
                    "The value cannot be read.",
                    String.valueOf(ex.getMessage()));
        }
    }

    /** Boot would take YAML's 2.5 as 2. */
    private static int wholeNumber(String text) {
        try {
            return Integer.parseInt(text.strip());
        } catch (NumberFormatException ex) {
            throw new IllegalArgumentException("'" + text + "' is not a whole number. Write one such as 3.", ex);
        }
    }

    private static DataSize size(String text) {
        Matcher size = SIZE.matcher(text.strip().toUpperCase(Locale.ROOT));
        // "16.000" is sixteen thousand in much of the world, so a fraction needs a unit.
        if (size.matches() && (size.group(2) != null || !size.group(1).contains("."))) {
            DataUnit unit = DataUnit.fromSuffix(size.group(2) == null ? "B" : size.group(2) + "B");
            BigDecimal bytes = new BigDecimal(size.group(1))
                    .multiply(BigDecimal.valueOf(DataSize.of(1, unit).toBytes()));
            return DataSize.ofBytes(
                    bytes.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue());
        }
        throw new IllegalArgumentException("'" + text + "' is not a size. Write one such as 16000B, 64KB or 1.5MB.");
    }
}
