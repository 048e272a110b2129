package dev.agenttools.internal.mcp;

import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * JSON for MCP messages. The SDK holds arguments in maps, and its usual mappers round decimals to doubles, drop nulls
 * and keep the last of two equal keys on the way there.
 */
public final class McpJson {

    public static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    public static final McpJsonMapper SDK = new JacksonMcpJsonMapper(MAPPER);

    private McpJson() {}
}
