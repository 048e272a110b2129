package dev.agenttools.internal.redaction;

import org.jspecify.annotations.Nullable;

/** One way in which a secret's name leads to secrets. {@link Scan} reads each name once for all of them. */
interface KeyRule {

    /** The key's value, or a {@link Table} in which it names a column. */
    @Nullable
    Finding find(Key key);
}
