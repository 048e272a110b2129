package dev.agenttools.autoconfigure;

import org.springframework.boot.autoconfigure.AutoConfiguration;

/** Connects the registry to Spring AI. */
@AutoConfiguration(after = AgentToolsAutoConfiguration.class)
public final class SpringAiToolsAutoConfiguration {}
