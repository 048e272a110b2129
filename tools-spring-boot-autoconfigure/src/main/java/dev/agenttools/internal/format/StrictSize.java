package dev.agenttools.internal.format;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What providers count in strict schemas: OpenAI in each one, and Anthropic over all those of a request. */
final class StrictSize {

    private int tools;
    private int properties;
    private int optional;
    private int unions;
    private int enumValues;
    private int characters;
    private boolean oversizedEnum;

    static StrictSize of(ObjectNode schema) {
        StrictSize size = new StrictSize();
        size.tools = 1;
        Keywords.walk(schema, size::count);
        return size;
    }

    private void count(ObjectNode schema) {
        int declared = schema.path("properties").size();
        properties += declared;
        optional += declared - schema.path("required").size();
        unions += schema.has("anyOf") || schema.path("type").isArray() ? 1 : 0;
        for (String named : List.of("properties", "$defs")) {
            schema.path(named).propertyNames().forEach(name -> characters += name.length());
        }
        JsonNode values = schema.path("enum");
        int length = values.valueStream()
                .mapToInt(value -> value.asString().length())
                .sum();
        enumValues += values.size();
        characters += length;
        oversizedEnum |= values.size() > 250 && length > 15_000;
    }

    boolean isWithinOpenAiLimits() {
        return properties <= 5_000 && enumValues <= 1_000 && characters <= 120_000 && !oversizedEnum;
    }

    /** Adds a tool to this request's total, unless it would go over. */
    boolean addWithinAnthropicLimits(StrictSize tool) {
        if (tools + tool.tools > 20 || optional + tool.optional > 24 || unions + tool.unions > 16) {
            return false;
        }
        tools += tool.tools;
        optional += tool.optional;
        unions += tool.unions;
        return true;
    }
}
