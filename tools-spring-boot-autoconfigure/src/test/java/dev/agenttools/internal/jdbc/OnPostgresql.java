package dev.agenttools.internal.jdbc;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Marks tests that need a real server. */
@Retention(RetentionPolicy.RUNTIME)
@EnabledIfSystemProperty(
        named = TestDatabase.PORT_PROPERTY,
        matches = "\\d+",
        disabledReason = "Run by .ci/checks/20-postgresql.sh")
@interface OnPostgresql {}
