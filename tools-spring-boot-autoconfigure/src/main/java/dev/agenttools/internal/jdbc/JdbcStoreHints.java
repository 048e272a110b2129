package dev.agenttools.internal.jdbc;

import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;

/** What the shared store needs in a native image: its SQL files, and a copy of HikariCP's settings. */
public final class JdbcStoreHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        Schema.scriptsAfter(0).forEach(hints.resources()::registerPattern);
        // HikariConfig.copyStateTo reads its own fields by reflection.
        hints.reflection()
                .registerTypeIfPresent(
                        classLoader, "com.zaxxer.hikari.HikariConfig", MemberCategory.ACCESS_DECLARED_FIELDS);
    }
}
