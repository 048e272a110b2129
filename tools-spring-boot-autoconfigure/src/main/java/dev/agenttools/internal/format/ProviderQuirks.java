package dev.agenttools.internal.format;

import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** Mends what is valid JSON Schema but makes a provider refuse the whole request, strict or not. */
final class ProviderQuirks {

    private static final Pattern ANTHROPIC_KEY = Pattern.compile("[a-zA-Z0-9_.-]{1,64}");
    private static final List<String> GEMINI_BESIDE_REFERENCE = List.of("$ref", "description", "default");

    private ProviderQuirks() {}

    /** Every list must say what its items are. */
    static void openAi(ObjectNode root) {
        Keywords.walk(root, ProviderQuirks::upgradeDraft07);
        Keywords.walk(root, schema -> {
            if (Keywords.texts(schema, "type").contains("array") && !schema.has("items")) {
                schema.putObject("items");
            }
        });
    }

    /** A parameter whose name is not allowed cannot be declared, so the model is told of it in words. */
    static void anthropic(ObjectNode root) {
        Keywords.walk(root, ProviderQuirks::upgradeDraft07);
        ObjectNode properties = root.withObjectProperty("properties");
        List<String> refused = refusedByAnthropic(root);
        if (!refused.isEmpty()) {
            Keywords.describe(root, Json.object().set("further properties", Keywords.take(properties, refused)));
            root.put("additionalProperties", true);
        }
    }

    static List<String> refusedByAnthropic(ObjectNode root) {
        return root.path("properties").propertyNames().stream()
                .filter(name -> !ANTHROPIC_KEY.matcher(name).matches())
                .toList();
    }

    /** Gemini allows only a description and a default beside a reference. */
    static void gemini(ObjectNode root) {
        Keywords.walk(root, ProviderQuirks::upgradeDraft07);
        Keywords.walk(root, schema -> {
            if (schema.has("$ref")) {
                List<String> refused = schema.propertyNames().stream()
                        .filter(keyword -> !GEMINI_BESIDE_REFERENCE.contains(keyword))
                        .toList();
                Keywords.describe(schema, Keywords.take(schema, refused));
            }
        });
    }

    /** Providers read draft 2020-12, in which a tuple of draft-07 is invalid. */
    private static void upgradeDraft07(ObjectNode schema) {
        if (schema.path("items").isArray()) {
            schema.set("prefixItems", schema.remove("items"));
            if (schema.has("additionalItems")) {
                schema.set("items", schema.remove("additionalItems"));
            }
        }
    }
}
