package dev.agenttools.test;

import dev.agenttools.Toolbox;
import dev.agenttools.internal.snapshot.ToolSnapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.assertj.core.api.AbstractAssert;

/** Assertions on what a toolbox tells a model. */
public final class ToolboxAssert extends AbstractAssert<ToolboxAssert, Toolbox> {

    private static final String UPDATE = "snapshot.update";

    private ToolboxAssert(Toolbox actual) {
        super(actual, ToolboxAssert.class);
    }

    public static ToolboxAssert assertThat(Toolbox actual) {
        return new ToolboxAssert(actual);
    }

    /**
     * Checks that the tools are as a {@linkplain Toolbox#snapshot() snapshot file} has them, and fails with each
     * difference. With the system property {@code snapshot.update=true}, it writes the file instead.
     */
    public ToolboxAssert matchesSnapshot(Path file) {
        isNotNull();
        ToolSnapshot present = ToolSnapshot.of(actual.tools());
        try {
            if (Boolean.getBoolean(UPDATE)) {
                Files.createDirectories(
                        Objects.requireNonNull(file.toAbsolutePath().getParent()));
                Files.writeString(file, present.text());
            }
            if (Files.notExists(file)) {
                throw failure("There is no snapshot %s. Write it by running the test with -D%s=true.", file, UPDATE);
            }
            List<String> differences = ToolSnapshot.read(Files.readString(file)).differencesTo(present);
            if (!differences.isEmpty()) {
                throw failure(
                        "The tools differ from the snapshot %s:%n%s%nIf that is right, run the test with -D%s=true.",
                        file, String.join(System.lineSeparator(), differences), UPDATE);
            }
            return this;
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
    }
}
