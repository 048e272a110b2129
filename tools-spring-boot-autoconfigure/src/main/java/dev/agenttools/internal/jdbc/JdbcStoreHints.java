package dev.agenttools.internal.jdbc;

import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;

/** What the shared store needs in a native image: its SQL file, and a copy of HikariCP's settings. */
public final class JdbcStoreHints implements RuntimeHintsRegistrar {

    static final String HIKARI = "com.zaxxer.hikari.HikariDataSource";

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        hints.resources().registerPattern(Schema.SCRIPT);
        for (String type : new String[] {HIKARI, "com.zaxxer.hikari.HikariConfig"}) {
            hints.reflection()
                    .registerTypeIfPresent(
                            classLoader,
                            type,
                            MemberCategory.INVOKE_DECLARED_CONSTRUCTORS,
                            MemberCategory.INVOKE_PUBLIC_METHODS,
                            MemberCategory.ACCESS_DECLARED_FIELDS);
        }
    }
}
