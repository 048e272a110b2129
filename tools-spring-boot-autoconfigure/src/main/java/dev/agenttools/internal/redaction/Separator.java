package dev.agenttools.internal.redaction;

/** What stands between a key and its value. */
enum Separator {
    /** {@code key: value}, as in JSON, YAML, headers and sentences. */
    COLON,
    /** {@code key=value}, as in variables, properties, queries and logs. */
    EQUALS,
    /** {@code key = value}, as in INI files and source code. */
    SPACED_EQUALS,
    /** {@code --key value}. */
    BLANK
}
