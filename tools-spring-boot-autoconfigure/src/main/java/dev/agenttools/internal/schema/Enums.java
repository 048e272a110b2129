package dev.agenttools.internal.schema;

import com.fasterxml.jackson.annotation.JsonAlias;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.util.ReflectionUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Names an enum's constants as the application's mapper writes them, so a model can send back what a tool gave it. */
final class Enums {

    private Enums() {}

    static EnumShape choiceOf(Class<?> type, JsonMapper mapper) {
        Object[] constants = type.getEnumConstants();
        if (constants == null || constants.length == 0) {
            throw new InvalidDeclarationException(
                    type.getSimpleName() + " has no constants to choose from.", "Use an enum that has some.");
        }
        JsonNode written = mapper.valueToTree(List.of(constants));
        boolean hasOwnNames = written.isArray()
                && written.valueStream().filter(JsonNode::isString).distinct().count() == constants.length;
        Map<String, Object> values = new LinkedHashMap<>();
        Map<String, List<String>> aliases = new HashMap<>();
        for (int i = 0; i < constants.length; i++) {
            Enum<?> constant = (Enum<?>) constants[i];
            String name = hasOwnNames ? written.get(i).stringValue() : constant.name();
            values.put(name, constant);
            aliases.put(name, aliasesOf(constant));
        }
        return new EnumShape(values, aliases);
    }

    private static List<String> aliasesOf(Enum<?> constant) {
        List<String> aliases = new ArrayList<>(List.of(constant.name()));
        Field field = ReflectionUtils.findField(constant.getDeclaringClass(), constant.name());
        JsonAlias declared = field == null ? null : field.getAnnotation(JsonAlias.class);
        if (declared != null) {
            Collections.addAll(aliases, declared.value());
        }
        return aliases;
    }
}
