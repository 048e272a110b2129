package dev.agenttools.mcp;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a test with the name of each revision that the SDK on the class path has. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@MethodSource("dev.agenttools.mcp.McpApps#revisions")
@interface OnEachRevision {}
